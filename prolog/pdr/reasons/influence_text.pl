:- module(pdr_influence_text,
          [ influence_lines/3,          % +Detail, +Explanation, -Lines
            answer_text/2               % +Record, -Text
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../language/rounding').
:- autoload(used_rules_text, [rule_lines/3]).

/** <module> An explanation under `bayes`, in words

The pieces that move the answer most come first. A long list is cut here, and
stays whole in the explanation itself.
*/

% -1 stands for no limit.
most_shown(trails(brief), 20).
most_shown(rules(brief, _), 4).
most_shown(trails(full), -1).
most_shown(rules(full, _), -1).

%!  influence_lines(+Detail, +Explanation, -Lines:list(string)) is det.
%
%   Detail is `brief` or `full`.

influence_lines(Detail, Explanation, Lines) :-
    _{posteriors: Posteriors, influences: Influences} :< Explanation,
    ( get_dict(variables, Explanation, Variables) -> Style = rules(Detail, Variables) ; Style = trails(Detail) ),
    phrase(foldl(posterior(Style, Influences), Posteriors), Found),
    !,
    (   Found == []
    ->  Lines = ["  The claim speaks of no probability."]
    ;   Lines = Found
    ).

posterior(_, _, Posterior) -->
    { _{query: Query, answer: Answer, contradiction: Pieces} :< Posterior,
      get_dict(empty, Answer, Reason),
      Reason \== @(none)
    },
    impossible(Reason, Query, Pieces),
    foldl(blamed, Pieces).
posterior(Style, All, Posterior) -->
    { _{query: Query, answer: Answer, prior: Prior} :< Posterior,
      include(about(Query), All, Influences),
      maplist(answer_text, [Answer, Prior], [After, Before])
    },
    (   { Influences == [] }
    ->  line("  With no evidence, the rows give ~s the probability ~s.", [Query, After])
    ;   line("  The probability of ~s is ~s before the evidence, and ~s after it.", [Query, Before, After]),
        { map_list_to_pairs(strength, Influences, Keyed),
          sort(1, @>=, Keyed, Sorted),
          pairs_values(Sorted, Strongest),
          most_shown(Style, Most)
        },
        influences(Strongest, Style, Most, After)
    ),
    rules(Style, Query).

rules(trails(_), _) -->
    [].
rules(rules(Detail, All), Query) -->
    { include(about(Query), All, Variables),
      rule_lines(Detail, Variables, Lines)
    },
    Lines.

impossible(impossible_evidence, _, _) -->
    line("  The network rules out this evidence, taken together:", []).
impossible(impossible_condition, Query, []) -->
    line("  The condition of ~s has probability 0, whatever the evidence.", [Query]).
impossible(impossible_condition, Query, [_|_]) -->
    line("  The condition of ~s has probability 0, because of:", [Query]).

blamed(Piece) -->
    line("    ~s", [Piece]).

about(Query, Influence) :-
    get_dict(query, Influence, Query).

strength(Influence, Size-Active) :-
    _{shift: Shift, trails: Trails} :< Influence,
    (   Shift = [Lower, Upper]
    ->  Size is max(abs(Lower), abs(Upper))
    ;   Size = 1.0
    ),
    length(Trails, Active).

influences([], _, _, _) -->
    [].
influences([Influence|Influences], Style, Room, After) -->
    (   { Room =:= 0 }
    ->  { length([Influence|Influences], Left) },
        line("  and ~D more, which move it no further", [Left])
    ;   influence(Influence, Style, After),
        { Less is Room - 1 },
        influences(Influences, Style, Less, After)
    ).

influence(Influence, Style, After) -->
    { _{evidence: Piece, trails: Trails, without: Without, shift: Shift} :< Influence,
      answer_text(Without, Before),
      movement(Shift, Before, After, Movement)
    },
    (   { Trails == [] }
    ->  line("  ~s does not act at all: it is d-separated from the query", [Piece])
    ;   line("  ~s ~s", [Piece, Movement]),
        ( { Style = rules(brief, _) } -> [] ; foldl(trail, Trails) )
    ).

movement([Shift, Shift], Before, After, Text) :-
    !,
    Size is abs(Shift),
    bound_text(lower, Size, By),
    (   Shift =:= 0
    ->  format(string(Text), "leaves it at ~s, given the rest", [After])
    ;   ( Shift > 0 -> Verb = raises ; Verb = lowers ),
        format(string(Text), "~w it by ~s, from ~s to ~s", [Verb, By, Before, After])
    ).
movement(_, Before, After, Text) :-
    format(string(Text), "moves it from ~s to ~s", [Before, After]).

trail(Trail) -->
    { _{kind: Kind, text: Text} :< Trail,
      kind_words(Kind, Words)
    },
    line("    ~s: ~s", [Words, Text]).

kind_words(direct, "direct, as it is about the query itself").
kind_words(causal, "causal, from cause to effect").
kind_words(diagnostic, "diagnostic, from effect to cause").
kind_words(common_cause, "diagnostic and then causal, through a common cause").
kind_words(explaining_away, "explaining away, between causes of an effect that is known").

%!  answer_text(+Record:dict, -Text:string) is det.

answer_text(Answer, Text) :-
    _{lower: Lower, upper: Upper} :< Answer,
    (   Lower == @(none)
    ->  Text = "undefined"
    ;   Upper - Lower =< 2.0e-9 * Upper,
        bound_text(lower, Lower, Text),
        bound_text(upper, Upper, Text)
    ->  true
    ;   interval_text(Lower, Upper, Text)
    ).

line(Format, Arguments) -->
    { format(string(Line), Format, Arguments) },
    [Line].
