:- module(pdr_semantics,
          [ semantics_names/1,          % -Names
            theory_semantics/2,         % +Theory, -Names
            chosen_semantics/3,         % +Theory, +Under, -Semantics
            semantics_trait/2,          % +Semantics, +Trait
            semantics_choice/5          % +Semantics, +Theory, +Slice, +Solver, -Choice
          ]).
:- use_module(library(lists)).
:- use_module('../language/mistakes').
:- use_module('../theory/theory').
:- use_module(defeat).

/** <module> The table of semantics

A row has a name, the kinds of theory that it applies to, and its traits. The last row for a kind is
that kind's default. With `by_name(Kind)` it applies only when it is named, and not as one of `all`.
The command line reads the names from here.

  | `choosing`     | Its file, beside this one, exports choice/4: see pdr_choice |
  | `ranked`       | It needs a z-partition, and defaults give way to the evidence |
  | `within_ce`    | Its minimal models are all conditionally minimal: see pdr_defeat |
  | `sliced`       | It is slow unless the theory is split into parts |
  | `conditioning` | It conditions on the evidence: see pdr_zero |
*/

semantics(zero,  [defaults, network], [choosing, conditioning]).
semantics(one,   [defaults],          [choosing]).
semantics(z,     [defaults],          [choosing, ranked]).
semantics(lex,   [defaults],          [choosing, ranked, within_ce]).
semantics(w,     [defaults],          [choosing, ranked, within_ce, sliced]).
semantics(ce,    [defaults],          [choosing, ranked, within_ce, sliced]).
semantics(bayes, [network, rules, by_name(defaults)], []).

%!  semantics_names(-Names) is det.
%!  theory_semantics(+Theory, -Names) is det.

semantics_names(Names) :-
    findall(Name, semantics(Name, _, _), Names).

theory_semantics(Theory, Names) :-
    theory_kind(Theory, Kind),
    findall(Name, ( semantics(Name, Kinds, _), memberchk(Kind, Kinds) ), Names).

accepted_semantics(Theory, Names) :-
    theory_kind(Theory, Kind),
    findall(Name, ( semantics(Name, Kinds, _), ( memberchk(Kind, Kinds) ; memberchk(by_name(Kind), Kinds) ) ), Names).

%!  chosen_semantics(+Theory, +Under, -Semantics) is det.
%
%   Under is a name, or `default`. Refuses a semantics that Theory does not have.

chosen_semantics(Theory, Under, Semantics) :-
    accepted_semantics(Theory, Names),
    (   Under == default
    ->  theory_semantics(Theory, Own),
        last(Own, Semantics)
    ;   atom(Under),
        memberchk(Under, Names)
    ->  Semantics = Under
    ;   atom(Under),
        semantics(Under, _, _)
    ->  atomic_list_concat(Names, ', ', Listed),
        (   theory_kind(Theory, network)
        ->  Kind = "a network"
        ;   Kind = "a theory with a factor, or with both cpt rows and rules"
        ),
        format(string(Cause), "the semantics ~w does not apply to ~s", [Under, Kind]),
        format(string(Hint), "choose one of ~w", [Listed]),
        mistake(said(Cause, Hint))
    ;   semantics_names(All),
        mistake(unknown_semantics(Under, All))
    ).

%!  semantics_trait(+Semantics, +Trait) is semidet.

semantics_trait(Semantics, Trait) :-
    semantics(Semantics, _, Traits),
    memberchk(Trait, Traits).

%!  semantics_choice(+Semantics, +Theory, +Slice, +Solver, -Choice) is det.

semantics_choice(Semantics, Theory, Slice, Solver, Choice) :-
    (   semantics_trait(Semantics, within_ce),
        undefeated(Theory, Slice, Kept)
    ->  Choice = exactly(Kept)
    ;   atom_concat(pdr_, Semantics, Module),
        Module:choice(Theory, Slice, Solver, Choice)
    ).

:- forall(semantics_trait(Name, choosing), use_module(Name, [])).
