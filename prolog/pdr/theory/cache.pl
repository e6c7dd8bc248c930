:- module(pdr_cache,
          [ cached/4,                   % +Theory, :Key, -Value, :Goal
            cached/3,                   % +Theory, :Key, -Value
            cache/2,                    % +Theory, :Pairs
            cached_resource/5,          % +Theory, :Key, -Resource, :Make, :Free
            free_resources/1            % +Theory
          ]).
:- use_module(library(apply)).
:- use_module('../base/store').

/** <module> What has been worked out about a theory

A cache lives as long as its theory. Keys are qualified with the module that
uses them, so no module can read or fill the cache of another.
*/

:- meta_predicate
    cached(+, :, -, 0),
    cached(+, :, -),
    cache(+, :),
    cached_resource(+, :, -, 0, 1).

%!  cached(+Theory, :Key, -Value, :Goal) is semidet.
%!  cached(+Theory, :Key, -Value) is semidet.
%
%   Value is what Goal bound it to on the first call with Key that succeeded.

cached(Theory, Key, Value, Goal) :-
    (   cached(Theory, Key, Known)
    ->  Value = Known
    ;   once(Goal),
        Theory = theory(Store),
        store_shared(Store, [Key-Value])
    ).

cached(theory(Store), Key, Value) :-
    stored(Store, Key, Value).

%!  cache(+Theory, :Pairs) is det.
%
%   Adds many `Key-Value` pairs at once.

cache(theory(Store), Module:Pairs) :-
    maplist(qualified(Module), Pairs, Qualified),
    store_shared(Store, Qualified).

qualified(Module, Key-Value, (Module:Key)-Value).

%!  cached_resource(+Theory, :Key, -Resource, :Make, :Free) is det.
%!  free_resources(+Theory) is det.
%
%   As cached/4, for a store or a Python object. free_resources/1 calls call(Free, Resource) on each.

cached_resource(Theory, Key, Resource, Make, Free) :-
    Theory = theory(Store),
    cached(Theory, Key, Resource, ( Make, store_shared(Store, [resource(Resource)-Free]) )).

free_resources(theory(Store)) :-
    forall(stored(Store, resource(Resource), Free), call(Free, Resource)).
