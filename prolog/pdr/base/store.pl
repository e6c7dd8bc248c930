:- module(pdr_store,
          [ new_store/1,                % -Store
            stored/3,                   % +Store, ?Key, -Value
            store/3,                    % +Store, +Key, +Value
            store_shared/2,             % +Store, +Pairs
            free_store/1                % +Store
          ]).
:- use_module(library(lists), [member/2]).

/** <module> Tables that outlive a goal

A store is a trie. Every thread sees it, a look-up copies only the value asked
for, and the garbage collector reclaims it once nothing refers to it. A key is
written once, so readers need no lock.
*/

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
%   Key must be new, and no other thread may see Store yet.

store(Store, Key, Value) :-
    trie_insert(Store, Key, Value).

%!  store_shared(+Store, +Pairs) is det.
%
%   Stores `Key-Value` pairs where other threads may do so too. A key keeps its first value.

store_shared(Store, Pairs) :-
    with_mutex(pdr_store,
               forall(( member(Key-Value, Pairs), \+ trie_lookup(Store, Key, _) ), trie_insert(Store, Key, Value))).

%!  free_store(+Store) is det.
%
%   Reclaims Store now, without waiting for the garbage collector.

free_store(Store) :-
    trie_destroy(Store).
