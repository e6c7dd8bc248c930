:- module(pdr_why_text,
          [ explanation_lines/2         % +Explanation, -Lines
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../language/printer').
:- use_module('../language/rounding').
:- autoload(influence_text, [influence_lines/2]).

/** <module> An explanation in words

Long lists are cut here, and stay whole in the explanation itself.
*/

most_shown(8).

%!  explanation_lines(+Explanation, -Lines:list(string)) is det.

explanation_lines(Explanation, Lines) :-
    get_dict(influences, Explanation, _),
    !,
    influence_lines(Explanation, Lines).
explanation_lines(Explanation, Lines) :-
    phrase(foldl(section(Explanation),
                 [vacuous, contradiction, kept, overridden, replaced, disputed, ranges, bounds, support, counter_model]),
           Lines),
    !.

section(Explanation, Key) -->
    { get_dict(Key, Explanation, Value) },
    (   { Value == @(none) ; Value == [], Key \== support }
    ->  []
    ;   section(Key, Value, Explanation)
    ).

section(vacuous, Reason, _) -->
    { vacuous(Reason, Text) },
    line(0, Text, []).
section(contradiction, Contradiction, _) -->
    { _{facts: Facts, evidence: Evidence, condition: Condition} :< Contradiction },
    (   { Condition == @(none) }
    ->  line(0, "These cannot all hold:", [])
    ;   line(0, "The condition ~s has probability 0, because of:", [Condition])
    ),
    some(evidence, 1, Evidence),
    some(fact, 1, Facts),
    (   { Facts-Evidence == []-[] }
    ->  line(1, "its own form: it is never true", [])
    ;   []
    ).
section(kept, Facts, _) -->
    line(0, "Kept:", []),
    some(fact, 1, Facts).
section(overridden, Losses, _) -->
    line(0, "Overridden:", []),
    some(loss, 1, Losses).
section(replaced, Replacements, _) -->
    line(0, "Dropped, since a higher priority says it again:", []),
    { maplist(get_dict(fact), Replacements, Facts) },
    some(fact, 1, Facts).
section(disputed, Losses, _) -->
    line(0, "In unresolved conflict, so kept in some readings only:", []),
    some(loss, 1, Losses).
section(ranges, Ranges, Explanation) -->
    line(0, "The interval is the hull of these ranges:", []),
    some(range, 1, Ranges),
    (   { get_dict(more_ranges, Explanation, @(true)) }
    ->  line(1, "and those of further readings, which lie inside the hull", [])
    ;   []
    ).
section(bounds, Bounds, _) -->
    foldl(bound, Bounds).
section(support, Facts, Explanation) -->
    (   { Facts == [] }
    ->  line(0, "The claim follows from the evidence alone.", [])
    ;   { get_dict(disputed, Explanation, []) }
    ->  line(0, "The claim follows from:", [])
    ;   line(0, "The claim holds in every reading. In one of them it follows from:", [])
    ),
    some(fact, 1, Facts).
section(counter_model, Worlds, _) -->
    line(0, "The claim is false in this model:", []),
    worlds(1, Worlds).

vacuous(nothing_known, "Nothing that applies to this case narrows the query.").
vacuous(drowned, "z drowned the defaults that bear on the query: it gave up their whole rank. lex and ce keep more.").
vacuous(conflict, "Defaults that bear on the query are in unresolved conflict. A more specific default would settle it.").

evidence(Depth, Text) -->
    line(Depth, "the evidence ~s", [Text]).

fact(Depth, Fact) -->
    { fact_text_with_place(Fact, Text) },
    line(Depth, "~s", [Text]).

fact_text_with_place(Fact, Text) :-
    _{text: Written, file: File, line: Line, rank: Rank} :< Fact,
    findall(Detail,
            (   File \== @(none), format(string(Detail), "~s:~d", [File, Line])
            ;   Rank \== @(none), format(string(Detail), "rank ~d", [Rank])
            ),
            Details),
    (   Details == []
    ->  Text = Written
    ;   atomic_list_concat(Details, ', ', Joined),
        format(string(Text), "~s  (~w)", [Written, Joined])
    ).

loss(Depth, Loss) -->
    { _{fact: Fact, conflict: Conflict, drowned: @(Drowned)} :< Loss,
      Under is Depth + 1,
      Further is Depth + 2
    },
    fact(Depth, Fact),
    (   { Drowned == true }
    ->  line(Under, "drowned: z gives up every rank as low as that of this conflict", [])
    ;   { get_dict(by_priority, Loss, @(true)) }
    ->  line(Under, "lost to a declared priority: it conflicts, in this case, with", [])
    ;   { Conflict == [] }
    ->  line(Under, "conflicts with the evidence itself", [])
    ;   line(Under, "conflicts, in this case, with", [])
    ),
    some(fact, Further, Conflict).

range(Depth, Range) -->
    { _{lower: Lower, upper: Upper, keeps: Facts} :< Range,
      interval_text(Lower, Upper, Interval),
      Under is Depth + 1
    },
    line(Depth, "~s, by keeping", [Interval]),
    some(fact, Under, Facts).

bound(Bound) -->
    { _{side: Side, value: Value, forced_by: Facts, attained: @(Attained), reached: Reached, witness: Worlds} :< Bound,
      exact_text(Value, Text)
    },
    (   { Facts \== [] }
    ->  line(0, "The ~w bound ~s is forced by:", [Side, Text]),
        some(fact, 1, Facts)
    ;   { memberchk(Side-Value, [lower-0, upper-1]) }
    ->  line(0, "The ~w bound ~s needs no fact.", [Side, Text])
    ;   line(0, "The ~w bound ~s is forced by the evidence alone.", [Side, Text])
    ),
    (   { Attained == true }
    ->  line(1, "It is attained by:", [])
    ;   { exact_text(Reached, Near) },
        line(1, "It is approached but never attained. This reaches ~s:", [Near])
    ),
    worlds(2, Worlds).

%   What all the worlds share is said only if it is little, or all there is.

worlds(Depth, Worlds) -->
    { maplist(literals, Worlds, [First|Others]),
      foldl(shared, Others, First, Common),
      (   length(Common, Count), Count > 3
      ->  Hidden = Common
      ;   Hidden = []
      )
    },
    some(world(Hidden), Depth, Worlds),
    (   { Hidden == [] }
    ->  []
    ;   { listed(Hidden, Text) },
        line(Depth, "with throughout: ~s", [Text])
    ).

shared(Literals, Common0, Common) :-
    intersection(Common0, Literals, Common).

world(Hidden, Depth, World) -->
    { literals(World, All),
      subtract(All, Hidden, Literals),
      listed(Literals, Text),
      get_dict(probability, World, Probability),
      exact_text(Probability, Share)
    },
    line(Depth, "~s~t~8+ ~s", [Share, Text]).

literals(World, Literals) :-
    _{true: True, false: False} :< World,
    exclude(other_state(True), False, Informative),
    maplist(string_concat("\\+ "), Informative, Negated),
    append(True, Negated, Literals).

other_state(True, Proposition) :-
    sub_string(Proposition, Before, _, _, " = "),
    Length is Before + 3,
    sub_string(Proposition, 0, Length, _, Variable),
    member(State, True),
    sub_string(State, 0, _, _, Variable),
    !.

listed([], "one world") :- !.
listed(Literals, Text) :-
    cut_short(Literals, Shown, Left),
    atomic_list_concat(Shown, ', ', Joined),
    (   Left =:= 0
    ->  atom_string(Joined, Text)
    ;   format(string(Text), "~w and ~D more", [Joined, Left])
    ).

exact_text(Number, Text) :-
    number_text(Number, Exact),
    (   string_length(Exact, Length),
        Length =< 24
    ->  Text = Exact
    ;   bound_text(lower, Number, Rounded),
        string_concat("about ", Rounded, Text)
    ).

:- meta_predicate some(4, +, +, ?, ?).

some(Show, Depth, All) -->
    { cut_short(All, Shown, Left) },
    foldl(call(Show, Depth), Shown),
    (   { Left =:= 0 }
    ->  []
    ;   line(Depth, "and ~D more", [Left])
    ).

cut_short(All, Shown, Left) :-
    most_shown(Most),
    length(All, Count),
    Left is max(0, Count - Most),
    Taken is Count - Left,
    length(Shown, Taken),
    append(Shown, _, All).

line(Depth, Format, Arguments) -->
    { Indent is 2 * Depth + 2,
      format(string(Text), Format, Arguments),
      format(string(Line), "~*c~s", [Indent, 0' , Text])
    },
    [Line].
