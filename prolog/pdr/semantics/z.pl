:- module(pdr_z,
          [ z_choice/4,                 % +Theory, +Slice, +Space, -Choice
            z_floor/4                   % +Theory, +Slice, +Space, -Floor
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../search/conflict').
:- use_module('../search/subsets').
:- use_module(z_partition).

/** <module> z-entailment

The z-minimal models are those of the longest tail of the z-partition that is
satisfiable with the evidence. A conflict in any part drowns its level in all.
*/

%!  z_choice(+Theory, +Slice, +Space, -Choice) is det.

z_choice(Theory, Slice, Space, exactly(Kept)) :-
    z_floor(Theory, Slice, Space, Floor),
    space_defaults(Space, Defaults),
    include(from_rank(Theory, Floor), Defaults, Kept).

%!  z_floor(+Theory, +Slice, +Space, -Floor) is det.
%
%   Floor is the lowest rank in that tail. The evidence must be possible.

z_floor(Theory, slice(_, _, Others, _), Space, Floor) :-
    foldl(floor(Theory, in_part), Others, 0, Floor0),
    space_groups(Space, Groups),
    foldl(floor(Theory, in_space(Space)), Groups, Floor0, Floor).

floor(Theory, Where, Place, Floor0, Floor) :-
    (   tail_conflict(Where, Theory, Floor0, Place, Core)
    ->  maplist(rank(Theory), Core, Ranks),
        min_list(Ranks, Lowest),
        Floor1 is Lowest + 1,
        floor(Theory, Where, Place, Floor1, Floor)
    ;   Floor = Floor0
    ).

tail_conflict(in_part, Theory, Floor, Part, Core) :-
    part_conflict(Theory, any, from_rank(Theory, Floor), Part, Core).
tail_conflict(in_space(Space), Theory, Floor, Group, Core) :-
    include(from_rank(Theory, Floor), Group, Tail),
    space_conflict(Space, any, Tail, Core).
