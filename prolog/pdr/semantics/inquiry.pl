:- module(pdr_inquiry,
          [ with_inquiry/6,             % +Theory, +Semantics, +Cut, +Case, -Inquiry, :Goal
            inquiry_under/3,            % +Inquiry, +Semantics, -Other
            chosen/4,                   % +Inquiry, +Conditions, +Belief, -Found
            single_choice/1             % +Inquiry
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module('../search/conflict').
:- use_module('../search/slice').
:- use_module('../search/solver').
:- use_module('../search/subsets').
:- use_module(ce).
:- use_module(consistency).
:- use_module(lex).
:- use_module(w).
:- use_module(z).

/** <module> The subsets that a semantics chooses for one question

Every semantics chooses satisfiable subsets of the defaults, and its minimal
models are their models. There can be exponentially many, so they are never
listed: chosen/4 looks for one that allows some belief.

A semantics describes its choice as one of

  - exactly(Kept): one subset.
  - meeting(Conditions, any): the subsets that meet Conditions.
  - meeting(Conditions, unless(Rejected)): those of them for which
    call(Rejected, Kept, More) fails. If it succeeds, More are further
    conditions that Kept does not meet and every chosen subset does.
  - widening(Quick, Make, Full): those of the choice Full, which call(Make, Full)
    gives if it is needed. The choice Quick holds some of them, and is searched first.

An inquiry is `inquiry(Theory, Slice, Space, Choice)`, with Space over the focus
of Slice. When the evidence leaves no model it is `impossible(Slice, Parts)`,
and Parts hold the contradiction.
*/

:- meta_predicate with_inquiry(+, +, +, +, -, 0).

%!  with_inquiry(+Theory, +Semantics, +Cut, +Case, -Inquiry, :Goal) is semidet.
%
%   Runs Goal once. Semantics is `one`, `z`, `lex`, `w` or `ce`. Case is
%   `case(Evidence, Probe, ExtraAtoms)`, with the number of atoms that they add to
%   the theory. Cut is `sliced`, or `quickest` if the focus may be the whole theory.

with_inquiry(Theory, Semantics, Cut, case(Evidence, Probe, Extra), Inquiry, Goal) :-
    (   Semantics == one
    ->  Binding = any_default
    ;   must_be_consistent(Theory),
        Binding = no_default
    ),
    (   Cut == quickest,
        memberchk(Semantics, [one, z, lex]),
        whole(Theory, Evidence, Probe, Slice)
    ->  true
    ;   theory_board(Theory, Extra, Board),
        slice(Board, Evidence, Probe, Slice)
    ),
    Slice = slice(_, Focus, Others, _),
    (   (   modelless_part(Theory, Part)
        ->  Blamed = slice(Probe, [], [Part], forced(values(), []))
        ;   member(Part, Others),
            part_conflict(Theory, any, Binding, Part, _),
            Blamed = Slice
        )
    ->  Inquiry = impossible(Blamed, [Part]),
        once(Goal)
    ;   with_space(Theory, Focus, Space,
                   (   focused(Theory, Semantics, Binding, Slice, Space, Inquiry),
                       Goal
                   ))
    ).

focused(Theory, Semantics, Binding, Slice, Space, Inquiry) :-
    space_defaults(Space, Defaults),
    include(Binding, Defaults, Bound),
    (   space_conflict(Space, any, Bound, _)
    ->  Slice = slice(_, Focus, _, _),
        Inquiry = impossible(Slice, Focus)
    ;   inquiry_under(inquiry(Theory, Slice, Space, _), Semantics, Inquiry)
    ).

%!  inquiry_under(+Inquiry, +Semantics, -Other) is det.
%
%   Other asks the same as Inquiry, under Semantics.

inquiry_under(inquiry(Theory, Slice, Space, _), Semantics, inquiry(Theory, Slice, Space, Choice)) :-
    choice(Semantics, Theory, Slice, Space, Choice).

choice(one, _, _, Space, exactly(All)) :- space_defaults(Space, All).
choice(z, Theory, Slice, Space, Choice) :- z_choice(Theory, Slice, Space, Choice).
choice(lex, Theory, _, Space, Choice) :- lex_choice(Theory, Space, Choice).
choice(w, Theory, _, Space, Choice) :- w_choice(Theory, Space, Choice).
choice(ce, Theory, Slice, Space, Choice) :- ce_choice(Theory, Slice, Space, Choice).

%!  single_choice(+Inquiry) is semidet.
%
%   It is plain that only one subset is chosen, with one case of the evidence.

single_choice(inquiry(_, _, Space, exactly(_))) :-
    one_case(Space).

%!  chosen(+Inquiry, +Conditions, +Belief, -Found) is det.
%
%   Found is a chosen subset that meets Conditions and has a model of Belief, or
%   `none`. Inquiry remembers the subsets that were rejected on the way.

chosen(Inquiry, Conditions, Belief, Found) :-
    (   Belief = or-Beliefs
    ->  true
    ;   Beliefs = [Belief]
    ),
    foldl(chosen_unless_found(Inquiry, Conditions), Beliefs, none, Found).

chosen_unless_found(Inquiry, Conditions0, Belief, Found0, Found) :-
    (   ( Found0 \== none ; Belief == false )
    ->  Found = Found0
    ;   Inquiry = inquiry(_, _, Space, _),
        space_problem(Space, Problem),
        offered(Problem, Belief, Wanted, Names),
        append(Conditions0, Wanted, Conditions),
        search(Inquiry, Conditions, Names, Found)
    ).

search(inquiry(Theory, Slice, Space, widening(Quick, Make, Full)), Wanted, Names, Found) :-
    !,
    search(inquiry(Theory, Slice, Space, Quick), Wanted, Names, First),
    (   First == none
    ->  (   var(Full)
        ->  call(Make, Full)
        ;   true
        ),
        search(inquiry(Theory, Slice, Space, Full), Wanted, Names, Found)
    ;   Found = First
    ).
search(Inquiry, Wanted, Names, Found) :-
    Inquiry = inquiry(_, _, Space, Choice),
    (   Choice = exactly(Defaults)
    ->  Conditions0 = Defaults,
        Test = any
    ;   Choice = meeting(Conditions0, Test),
        space_defaults(Space, Defaults)
    ),
    append(Conditions0, Wanted, Conditions),
    append(Defaults, Names, Scope),
    (   space_subset(Space, Conditions, Scope, subset(On, Case))
    ->  ord_subtract(On, Names, Kept),
        (   Test = unless(Rejected),
            call(Rejected, Kept, More)
        ->  space_problem(Space, Problem),
            condition(Problem, and-More, Lesson),
            setarg(1, Choice, [Lesson|Conditions0]),
            search(Inquiry, Wanted, Names, Found)
        ;   Found = subset(Kept, Case)
        )
    ;   Found = none
    ).
