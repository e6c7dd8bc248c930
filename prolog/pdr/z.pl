:- module(pdr_z,
          [ z_choice/4,                 % +Theory, +Slice, +Space, -Choice
            z_floor/3                   % +Theory, +Slice, -Floor
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(conflict).
:- use_module(space).
:- use_module(z_partition).

/** <module> z-entailment

The z-minimal models are those of the longest tail of the z-partition that is
satisfiable with the evidence. A conflict in any part drowns its level in all.
*/

%!  z_choice(+Theory, +Slice, +Space, -Choice) is det.

z_choice(Theory, Slice, Space, exactly(Kept)) :-
    z_floor(Theory, Slice, Floor),
    space_defaults(Space, Defaults),
    include(from_rank(Theory, Floor), Defaults, Kept).

%!  z_floor(+Theory, +Slice, -Floor) is det.
%
%   Floor is the lowest rank in that tail. The evidence must be possible.

z_floor(Theory, slice(_, Focus, Others, _), Floor) :-
    append(Focus, Others, Parts),
    foldl(floor(Theory), Parts, 0, Floor).

floor(Theory, Part, Floor0, Floor) :-
    (   part_conflict(Theory, any, from_rank(Theory, Floor0), Part, Core)
    ->  maplist(rank(Theory), Core, Ranks),
        min_list(Ranks, Lowest),
        Floor1 is Lowest + 1,
        floor(Theory, Part, Floor1, Floor)
    ;   Floor = Floor0
    ).
