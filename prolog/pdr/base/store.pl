:- module(pdr_store,
          [ new_store/1,                % -Store
            stored/3,                   % +Store, ?Key, -Value
            store/3,                    % +Store, +Key, +Value
            remembered/4,               % +Store, +Key, -Value, :Goal
            free_store/1                % +Store
          ]).

/** <module> Where a theory keeps its facts, indexes and caches

A store is a trie. Every thread sees it, a look-up copies only the value asked
for, and the garbage collector reclaims it once nothing refers to it. A key is
written once, so readers need no lock.
*/

:- meta_predicate remembered(+, +, -, 0).

%!  new_store(-Store) is det.

new_store(Store) :-
    trie_new(Store).

%!  stored(+Store, +Key, -Value) is semidet.
%!  stored(+Store, ?Key, -Value) is nondet.
%
%   A partial Key enumerates its instances, in no particular order.

stored(Store, Key, Value) :-
    (   ground(Key)
    ->  trie_lookup(Store, Key, Value0),
        Value = Value0
    ;   trie_gen(Store, Key, Value)
    ).

%!  store(+Store, +Key, +Value) is det.
%
%   Key must be new. For a store that other threads can see, use remembered/4.

store(Store, Key, Value) :-
    trie_insert(Store, Key, Value).

%!  remembered(+Store, +Key, -Value, :Goal) is semidet.
%
%   Value is what Goal bound it to on the first call with Key that succeeded.

remembered(Store, Key, Value, _) :-
    trie_lookup(Store, Key, Known),
    !,
    Value = Known.
remembered(Store, Key, Value, Goal) :-
    once(Goal),
    with_mutex(pdr_store,
               (   trie_lookup(Store, Key, _)
               ->  true
               ;   trie_insert(Store, Key, Value)
               )).

%!  free_store(+Store) is det.
%
%   Reclaims Store now, without waiting for the garbage collector.

free_store(Store) :-
    trie_destroy(Store).
