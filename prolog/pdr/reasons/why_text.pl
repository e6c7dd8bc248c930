:- module(pdr_why_text,
          [ explanation_lines/2,        % +Explanation, -Lines
            all_explanation_lines/2     % +Explanation, -Lines
          ]).
:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../language/printer').
:- use_module('../language/rounding').
:- autoload(influence_text, [influence_lines/3]).

/** <module> An explanation in words

The short text has the facts that set the answer, and what became of the defaults that bear on it. It cuts
its lists until it fits. A Style is `short(Most)`, for at most so many entries of a list, or `all`.
*/

most_lines(14).
most_literals(8).

%!  explanation_lines(+Explanation, -Lines:list(string)) is det.
%!  all_explanation_lines(+Explanation, -Lines:list(string)) is det.

explanation_lines(Explanation, Lines) :-
    get_dict(influences, Explanation, _),
    !,
    influence_lines(brief, Explanation, Lines).
explanation_lines(Explanation0, Lines) :-
    foldl(only_bearing, [overridden, disputed], Explanation0, Explanation),
    most_lines(Room),
    member(Most, [8, 5, 4, 3, 2, 1]),
    phrase(foldl(section(short(Most), Explanation),
                 [vacuous, contradiction, bounds, support, counter_model, disputed, overridden, replaced]),
           Lines),
    length(Lines, Count),
    ( Count =< Room ; Most =:= 1 ),
    !.

all_explanation_lines(Explanation, Lines) :-
    (   get_dict(brief, Explanation, _)
    ->  explanation_lines(Explanation, Lines)
    ;   get_dict(influences, Explanation, _)
    ->  influence_lines(full, Explanation, Lines)
    ;   Keys = [vacuous, contradiction, bounds, support, counter_model, ranges, disputed, overridden, replaced, kept],
        once(phrase(foldl(section(all, Explanation), Keys), Lines))
    ).

only_bearing(Key, Explanation0, Explanation) :-
    get_dict(Key, Explanation0, Losses),
    get_dict(bearing, Explanation0, Ids),
    map_list_to_pairs(lost_id, Losses, Pairs),
    list_to_assoc(Pairs, ById),
    findall(Loss, ( member(Id, Ids), get_assoc(Id, ById, Loss) ), Bearing),
    put_dict(Key, Explanation0, Bearing, Explanation).

lost_id(Loss, Id) :-
    get_dict(fact, Loss, Fact),
    get_dict(id, Fact, Id).

section(Style, Explanation, Key) -->
    { get_dict(Key, Explanation, Value) },
    (   { Value == @(none) ; Value == [], Key \== support }
    ->  []
    ;   section(Key, Style, Value, Explanation)
    ).

section(vacuous, _, Reason, _) -->
    { vacuous(Reason, Text) },
    line(0, Text, []).
section(contradiction, Style, Contradiction, _) -->
    { _{facts: Facts, evidence: Evidence, condition: Condition} :< Contradiction },
    (   { Condition == @(none) }
    ->  line(0, "These cannot all hold:", [])
    ;   line(0, "The condition ~s has probability 0, because of:", [Condition])
    ),
    some(evidence, Style, 1, Evidence),
    some(fact, Style, 1, Facts),
    (   { Facts-Evidence == []-[] }
    ->  line(1, "its own form: it is never true", [])
    ;   []
    ).
section(kept, Style, Facts, _) -->
    line(0, "Kept:", []),
    some(fact, Style, 1, Facts).
section(overridden, Style, Losses, _) -->
    line(0, "Overridden:", []),
    some(loss, Style, 1, Losses).
section(replaced, Style, Replacements, _) -->
    line(0, "Dropped, since a higher priority says it again:", []),
    { maplist(get_dict(fact), Replacements, Facts) },
    some(fact, Style, 1, Facts).
section(disputed, Style, Losses, _) -->
    line(0, "In unresolved conflict, so kept in some readings only:", []),
    some(loss, Style, 1, Losses).
section(ranges, Style, Ranges, Explanation) -->
    line(0, "The interval is the hull of these ranges:", []),
    some(range, Style, 1, Ranges),
    (   { get_dict(more_ranges, Explanation, @(true)) }
    ->  line(1, "and those of further readings, which lie inside the hull", [])
    ;   []
    ).
section(bounds, all, Bounds, _) -->
    foldl(attained_bound, Bounds).
section(bounds, Style, Bounds, _) -->
    { Style = short(_),
      exclude(trivial, Bounds, Telling)
    },
    (   { maplist(get_dict(forced_by), Telling, [Facts, Same]), Facts == Same, Facts \== [] }
    ->  line(0, "Both bounds are forced by:", []),
        some(fact, Style, 1, Facts)
    ;   foldl(bound(Style), Telling)
    ).
section(support, Style, Facts, Explanation) -->
    (   { Facts == [] }
    ->  line(0, "The claim follows from the evidence alone.", [])
    ;   { get_dict(disputed, Explanation, []) }
    ->  line(0, "The claim follows from:", [])
    ;   line(0, "The claim holds in every reading. In one of them it follows from:", [])
    ),
    some(fact, Style, 1, Facts).
section(counter_model, Style, Worlds, _) -->
    line(0, "The claim is false in this model:", []),
    worlds(Style, 1, Worlds).

vacuous(nothing_known, "Nothing that applies to this case narrows the query.").
vacuous(dependence, "The findings in the condition may depend on each other in any way, and that allows any answer.").
vacuous(drowned, "z drowned the defaults that bear on the query: it gave up their whole rank. lex and ce keep more.").
vacuous(conflict, "Defaults that bear on the query are in unresolved conflict. A priority could settle it.").

evidence(_, Depth, Text) -->
    line(Depth, "the evidence ~s", [Text]).

fact(Style, Depth, Fact) -->
    { fact_with_place(Style, Fact, Text) },
    line(Depth, "~s", [Text]).

fact_with_place(Style, Fact, Text) :-
    _{text: Written, rank: Rank} :< Fact,
    findall(Detail,
            (   place(Fact, Detail)
            ;   Style == all, Rank \== @(none), format(string(Detail), "rank ~d", [Rank])
            ),
            Details),
    (   Details == []
    ->  Text = Written
    ;   atomic_list_concat(Details, ', ', Joined),
        format(string(Text), "~s  (~w)", [Written, Joined])
    ).

place(Fact, Text) :-
    _{file: File, line: Line} :< Fact,
    File \== @(none),
    format(string(Text), "~s:~d", [File, Line]).

loss(all, Depth, Loss) -->
    { _{fact: Fact, conflict: Conflict, drowned: @(Drowned), by_priority: @(ByPriority)} :< Loss,
      Under is Depth + 1,
      Further is Depth + 2
    },
    fact(all, Depth, Fact),
    (   { Drowned == true }
    ->  line(Under, "drowned: z gives up every rank as low as that of this conflict", [])
    ;   { ByPriority == true }
    ->  line(Under, "lost to a declared priority: it conflicts, in this case, with", [])
    ;   { Conflict == [] }
    ->  line(Under, "conflicts with the evidence itself", [])
    ;   line(Under, "conflicts, in this case, with", [])
    ),
    some(fact, all, Further, Conflict).
loss(short(Most), Depth, Loss) -->
    { _{fact: Fact, conflict: Conflict, drowned: @(Drowned), by_priority: @(ByPriority)} :< Loss,
      fact_with_place(short(Most), Fact, Text),
      include(is_default, Conflict, Defaults),
      ( Defaults == [] -> Named = Conflict ; Named = Defaults ),
      maplist(reference(Fact), Named, Repeated),
      list_to_set(Repeated, References),
      ( Named == [] -> Others = "the evidence" ; listed(3, References, Others) ),
      (   Drowned == true
      ->  How = "drowned by the conflict of"
      ;   ByPriority == true
      ->  How = "lost to the declared priority of"
      ;   How = "conflicts with"
      )
    },
    line(Depth, "~s  ~s ~s", [Text, How, Others]).

is_default(Fact) :-
    get_dict(kind, Fact, default).

reference(From, Fact, Text) :-
    _{file: File, line: Line} :< Fact,
    (   ( File == @(none) ; _{file: File, line: Line} :< From )
    ->  get_dict(text, Fact, Text)
    ;   get_dict(file, From, File),
        File \== "typed"
    ->  format(string(Text), "line ~d", [Line])
    ;   place(Fact, Text)
    ).

range(Style, Depth, Range) -->
    { _{lower: Lower, upper: Upper, keeps: Facts} :< Range,
      interval_text(Lower, Upper, Interval),
      Under is Depth + 1
    },
    line(Depth, "~s, by keeping", [Interval]),
    some(fact, Style, Under, Facts).

trivial(Bound) :-
    _{side: Side, value: Value} :< Bound,
    memberchk(Side-Value, [lower-0, upper-1]).

bound(Style, Bound) -->
    { _{side: Side, value: Value, forced_by: Facts} :< Bound,
      exact_text(Side, Value, Text)
    },
    (   { Facts \== [] }
    ->  line(0, "The ~w bound ~s is forced by:", [Side, Text]),
        some(fact, Style, 1, Facts)
    ;   { trivial(Bound) }
    ->  line(0, "The ~w bound ~s needs no fact.", [Side, Text])
    ;   line(0, "The ~w bound ~s is forced by the evidence alone.", [Side, Text])
    ).

attained_bound(Bound) -->
    bound(all, Bound),
    { _{attained: @(Attained), reached: Reached, witness: Worlds} :< Bound },
    (   { Attained == true }
    ->  line(1, "It is attained by:", [])
    ;   { exact_text(lower, Reached, Near) },
        line(1, "It is approached but never attained. This reaches ~s:", [Near])
    ),
    worlds(all, 2, Worlds).

%   What all the worlds share is said only if it is little, or all there is.

worlds(Style, Depth, Worlds) -->
    { maplist(literals, Worlds, [First|Others]),
      foldl(shared, Others, First, Common),
      (   length(Common, Count), Count > 3
      ->  Hidden = Common
      ;   Hidden = []
      )
    },
    some(world(Hidden), Style, Depth, Worlds),
    (   { Hidden == [] }
    ->  []
    ;   { literals_text(Style, Hidden, Text) },
        line(Depth, "with throughout: ~s", [Text])
    ).

shared(Literals, Common0, Common) :-
    intersection(Common0, Literals, Common).

world(Hidden, Style, Depth, World) -->
    { literals(World, All),
      subtract(All, Hidden, Literals),
      literals_text(Style, Literals, Text),
      get_dict(probability, World, Probability),
      exact_text(lower, Probability, Share)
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

literals_text(_, [], "one world") :- !.
literals_text(Style, Literals, Text) :-
    ( Style == all -> length(Literals, Most) ; most_literals(Most) ),
    listed(Most, Literals, Text).

listed(Most, Texts, Text) :-
    cut_short(short(Most), Texts, Shown, Left),
    atomic_list_concat(Shown, ', ', Joined),
    (   Left =:= 0
    ->  atom_string(Joined, Text)
    ;   format(string(Text), "~w and ~D more", [Joined, Left])
    ).

exact_text(Side, Number, Text) :-
    number_text(Number, Exact),
    (   string_length(Exact, Length),
        Length =< 24
    ->  Text = Exact
    ;   bound_text(Side, Number, Rounded),
        string_concat("about ", Rounded, Text)
    ).

:- meta_predicate some(5, +, +, +, ?, ?).

some(Show, Style, Depth, All) -->
    { cut_short(Style, All, Shown, Left) },
    foldl(call(Show, Style, Depth), Shown),
    (   { Left =:= 0 }
    ->  []
    ;   line(Depth, "and ~D more", [Left])
    ).

cut_short(all, All, All, 0).
cut_short(short(Most), All, Shown, Left) :-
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
