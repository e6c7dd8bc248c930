:- module(pdr_wording,
          [ wording/3                   % +MistakeOrLimit, -Cause, -Hint
          ]).
:- use_module(library(apply), [maplist/2, maplist/3]).
:- use_module(library(lists), [append/3]).
:- use_module(comparisons, [comparison/4]).
:- use_module(kinds).
:- use_module(limits).
:- use_module(printer).
:- use_module(slips).

/** <module> The words for each mistake and limit

A cause says what is wrong with what was written, and a hint what to write instead.
*/

%!  wording(+MistakeOrLimit, -Cause:string, -Hint) is det.
%
%   Hint is a string or `none`.

wording(Mistake, Cause, Hint) :-
    (   words(Mistake, CauseWords, HintWords)
    ->  sentence(CauseWords, Cause),
        ( HintWords == none -> Hint = none ; sentence(HintWords, Hint) )
    ;   shown(Mistake, Cause),
        Hint = none
    ).

%   sentence(+Words, -Text)
%
%   Words are a string, or a list of strings and of t(Term), raw(Text), count(Number) and either(Terms).

sentence(Words, Text) :-
    (   is_list(Words)
    ->  maplist(piece, Words, Pieces),
        atomics_to_string(Pieces, Text)
    ;   Text = Words
    ).

piece(t(Term), Text) :- !, shown(Term, Text).
piece(raw(Written), Text) :- !, shortened(Written, Text).
piece(count(Number), Text) :- !, format(string(Text), "~D", [Number]).
piece(either(Terms), Text) :- !, alternatives(Terms, Text).
piece(Text, Text).

alternatives(Terms, Text) :-
    length(First, 12),
    (   append(First, [_|_], Terms)
    ->  maplist(shown, First, Texts),
        Last = "another"
    ;   maplist(shown, Terms, All),
        once(append(Texts, [Last], All))
    ),
    (   Texts == []
    ->  Text = Last
    ;   atomic_list_concat(Texts, ', ', Most),
        atomics_to_string([Most, " or ", Last], Text)
    ).

shown(Term, Text) :-
    pruned(8, Term, Pruned),
    term_text(Pruned, Full),
    shortened(Full, Text).

% A faulty term may be huge or cyclic.
pruned(Depth, Term, Pruned) :-
    (   var(Term)
    ->  Pruned = Term
    ;   ( \+ compound(Term) ; is_dict(Term) )
    ->  Pruned = Term
    ;   Depth > 0,
        compound_name_arguments(Term, Name, Arguments),
        length(Arguments, Arity),
        Arity =< 8
    ->  Left is Depth - max(1, Arity // 2),
        maplist(pruned(Left), Arguments, Kept),
        compound_name_arguments(Pruned, Name, Kept)
    ;   Pruned = '...'
    ).

shortened(Full, Text) :-
    (   sub_string(Full, 0, 100, After, Start),
        After > 0
    ->  string_concat(Start, "...", Text)
    ;   atom_string(Full, Text)
    ).

suggestion([], Otherwise, Otherwise).
suggestion([Best|Near], _, ["did you mean ", either([Best|Near]), "?"]).

:- discontiguous words/3.

		 /*******************************
		 *             TEXT             *
		 *******************************/

words(syntax(Slip), Cause, Hint) :-
    (   slip(Slip, Cause, Hint)
    ->  true
    ;   functor(Slip, Name, _),
        split_string(Name, "_", "", Words),
        atomic_list_concat(Words, ' ', Text),
        Cause = ["syntax error: ", Text],
        Hint = "a fact looks like default(fly | bird, [0.9, 1]). and a formula like (a, \\+ b ; c)"
    ).
words(nothing_written(What), ["the ", What, " is empty"], "write a formula, such as fly or (bird, \\+ penguin)").
words(several_terms(What), ["the ", What, " goes on after a full stop"], "join its parts with commas").
words(odd_number(Literal, Number), [raw(Literal), " would be read as the number ", t(Number)],
      ["write '", raw(Literal), "' in quotes if it is a name, or else ", t(Number)]).
words(not_a_number(Number), [t(Number), " is not a finite number"], "write a number such as 0.95 or 1/3").
words(unbound('_'), "a variable is unbound", "every proposition and bound must be given in full") :- !.
words(unbound(Name), [raw(Name), " is an unbound Prolog variable"],
      ["names start with a small letter or stand in quotes, as in '", raw(Name),
       "'; in a rule, the body must bind every variable of the head"]).
words(cyclic_term, "a term contains itself", none).

		 /*******************************
		 *      FORMULAS AND BELIEFS    *
		 *******************************/

words(string(Text), [t(Text), " is a string, not a name"], ["write ", t(Name)]) :-
    atom_string(Name, Text).
words(reserved(Word), [t(Word), " is a formula and cannot name a variable"], "choose another name").
words(not_a_proposition(Term), [t(Term), " is not a proposition"], Hint) :-
    (   number(Term)
    ->  Hint = "a name starts with a small letter; a probability goes in the bounds, as in prob(fly, 0.9)"
    ;   is_list(Term)
    ->  Hint = "write (a, b) for all of them, or (a ; b) for at least one; bounds follow a comma"
    ;   Hint = "a proposition is a name such as fly or flies(tweety)"
    ).
words(misplaced(Term), [t(Term), " cannot stand here"], Hint) :-
    (   Term = '|'(_, _)
    ->  Hint = "a conditional has one bar, at its top: a | (b, c). Evidence about one is prob(a | b, [0.9, 1])"
    ;   ( Term = case(_) ; functor(Term, prob, _) )
    ->  Hint = "prob and case belong in evidence and claims, outside any conditional"
    ;   Hint = "a variable needs a plain name, as in weather = sun"
    ).
words(connective_arity(Term, Expected), [t(Name), " takes ", Count, ", but ", t(Term), " has ", Arity], Hint) :-
    functor(Term, Name, Arity),
    ( Expected =:= 1 -> Count = "1 argument" ; Count = "2 arguments" ),
    (   memberchk(Name, [exactly_one, at_most_one])
    ->  Hint = ["give it a list: ", Name, "([a, b, c])"]
    ;   Name == prob
    ->  Hint = "write prob(a | (b, c), [0.9, 1]), with brackets around a conjunction and around the bounds"
    ;   Hint = "a conjunction needs brackets of its own, as in \\+ (a, b) or implies((a, b), c)"
    ).
words(foreign_connective(Term), [Name, " is not a connective of the language, in ", t(Term)], Hint) :-
    functor(Term, Name, Arity),
    (   instead(Names, Arity, Plain),
        memberchk(Name, Names)
    ->  Hint = ["write ", Plain]
    ;   Hint = "the connectives are \\+, comma, ;, implies, iff, exactly_one and at_most_one; quote a name with symbols"
    ).
words(not_a_list(Connective, Term), [Connective, " needs a list, not ", t(Term)], ["write ", Connective, "([a, b])"]).
words(ambiguous_formula(Formula), [t(Term), " stands bare beside prob or case, where it could mean two things"],
      ["write ", t(prob(Term, [1, 1])), " if it is certain, or move it inside the prob"]) :-
    formula_term(Formula, Term).
words(bounds_range(Lower, Upper), Cause, Hint) :-
    ( Lower == Upper -> Bounds = Lower ; Bounds = [Lower, Upper] ),
    (   Lower > Upper, Upper >= 0, Lower =< 1
    ->  Cause = ["the bounds ", t(Bounds), " are reversed"],
        Hint = ["put the lower one first: ", t([Upper, Lower])]
    ;   Cause = [t(Bounds), " does not lie between 0 and 1"],
        Hint = "write a probability as a decimal with a point, not as a percentage: 0.95, not 95 or 0,95"
    ).
words(not_bounds(Term), [t(Term), " is neither a probability nor a pair of bounds"], Hint) :-
    (   is_list(Term), Term = [_, _, _|_], maplist(integer, Term)
    ->  Hint = "write decimals with a point, not a comma: [0.9, 0.95]"
    ;   Term == fit
    ->  Hint = "only the bounds of a default or a factor can be left to fit"
    ;   ( atom(Term) ; Term = (\+ _) ; Term = (_ = _) ; comparison(Term, _, _, _) )
    ->  Hint = "if it is part of the condition, add brackets: a | (b, c)"
    ;   Hint = "write [0.9, 1], 0.95 or 1/3; a rule can work out other amounts with is/2"
    ).

		 /*******************************
		 *         DECLARATIONS         *
		 *******************************/

words(undeclared_variable(Name, Value, []), [t(Name), " is not a declared variable"],
      ["a proposition is written ", t(Name), " or ", t(\+ Name), "; a variable needs a variable/2 fact"]) :-
    memberchk(Value, [yes, no, true, false]).
words(undeclared_variable(Name, Value, []), [t(Name), " is not a declared variable"],
      ["declare it: variable(", t(Name), ", ", Type, "), or variable(", t(Name), ", [", t(Value), ", ...])"]) :-
    number(Value),
    ( integer(Value) -> Type = integer ; Type = real ).
words(undeclared_variable(Name, Value, Near), [t(Name), " is not a declared variable"], Hint) :-
    suggestion(Near, ["declare its values: variable(", t(Name), ", [", t(Value), ", ...])"], Hint).
words(undeclared_state(Name, Value, Near, Values), [t(Value), " is not a value of ", t(Name)], Hint) :-
    suggestion(Near, ["it can be ", either(Values)], Hint).
words(bare_variable(Name, [Value|_]), [t(Name), " is a variable, so it needs a value"], ["write ", t(Name = Value)]).
words(not_states(Name, Term), ["the values of ", t(Name), " must be integer, real or a list of at least one, not ", t(Term)],
      "write variable(weather, [sun, rain, snow]), variable(age, integer) or variable(bmi, real, [range(10, 90)])").
words(undeclared_numeric(Name, Near), [t(Name), " is not a declared numeric variable"], Hint) :-
    suggestion(Near, ["declare it: variable(", t(Name), ", integer) or variable(", t(Name), ", real). ",
                      "A probability is bounded as in prob(a, [0.9, 1])"], Hint).
words(unordered_variable(Name, [Value|_]), [t(Name), " has a list of values, which have no order"],
      ["write ", t(Name = Value), ", or declare it as variable(", t(Name), ", integer)"]).
words(bare_numeric(Name), [t(Name), " is a numeric variable, so it needs a comparison"],
      ["write ", t(Name), " >= N or ", t(Name), " = N, with a number for N"]).
words(two_variables(Name, Other), [t(Name), " is compared with another variable, ", t(Other)],
      "compare it with a number, or give the comparison a proposition of its own").
words(not_a_value(Name, Term), [t(Name), " is numeric, but ", t(Term), " is not a number"],
      "write a plain number, without quotes or unit; a range is (age >= 40, age < 50), and a rule can use is/2").
words(number_first(Comparison), [t(Comparison), " starts with its number"], "put the variable first, as in age >= 65").
words(out_of_range(Name, Number, Low, High),
      [t(Number), " is outside the range of ", t(Name), ", which is ", t(Low), " to ", t(High)],
      "check its unit, and leave out a value that is not known").
words(empty_range(Low, High), ["no value lies from ", t(Low), " to ", t(High)], "write range(Lowest, Highest)").
words(state_twice(Name, Value), [t(Name), " has the value ", t(Value), " twice"], "list each value once").
words(declared_twice(Kind, Name), ["the ", Kind, " ", t(Name), " is declared twice"], "keep one, or rename the other").
words(unknown_case(Name, Near), ["there is no case ", t(Name)], Hint) :-
    suggestion(Near, ["declare it: case(", t(Name), ", Evidence)"], Hint).
words(case_cycle(Name), ["the case ", t(Name), " is defined through itself"], "write its evidence out").
words(unknown_semantics(Name, Names), [t(Name), " is not a semantics"],
      ["choose ", either(Names), "; in a query fact, evidence of several parts needs brackets: query(a, (b, c))"]).

		 /*******************************
		 *        FACTS AND RULES       *
		 *******************************/

words(fact_arity(Fact), [Name, " takes ", either(Arities), " arguments, not ", Arity], Hint) :-
    functor(Fact, Name, Arity),
    findall(Known, fact_form(Name, Known), Arities),
    fact_example(Name, Example),
    (   Fact =.. [_|Arguments], append(_, [0, Digits], Arguments), integer(Digits), Digits > 1
    ->  Hint = "write decimals with a point, not a comma: 0.95"
    ;   Hint = ["conjunctions and bounds need their brackets, as in ", Example]
    ).
words(bounds_and_more(Fact), "default takes a conditional, its bounds and a list of options", Hint) :-
    words(fact_arity(Fact), _, Hint).
words(not_options(Kind, Term), [t(Term), " is not a list of options"], Hint) :-
    options_hint(Kind, Hint).
words(not_an_option(Kind, Term), [t(Term), " is not an option of a ", Kind], Hint) :-
    options_hint(Kind, Hint).
words(option_twice(Name), ["the option ", Name, " is given twice"], "keep one").
words(not_a_ratio(Term), [t(Term), " is neither a positive number nor a pair of them, the lower first"],
      "write 1.5, [1.3, 1.8] or fit; a ratio below 1 lowers the odds").
words(numeric_alias(Term), [t(Term), " is about a number, so it has no other spelling"],
      "an alias is for a column, or for a value from a variable's list").
words(not_a_spelling(Term), [t(Term), " is not the text of a header or cell"], "put it in quotes: alias(hb, 'Hb-1')").
words(unfitted(Body), ["the bounds of ", raw(Text), " have not been fitted"],
      "estimate them with pdr fit or Theory.fit, or write them in") :-
    fact_text(Body, Text).
words(not_a_fact(Term), Cause, Hint) :-
    (   compound(Term), compound_name_arity(Term, Name, 2), atom_length(Name, 1), sub_atom(Name, 0, 1, _, '.')
    ->  Cause = "a full stop has no space after it",
        Hint = "start each fact on a new line"
    ;   Cause = [t(Term), " is not a fact or a rule"],
        Hint = "a fact looks like default(fly | bird, [0.9, 1]). and ends with a full stop"
    ).
words(not_facts(Term), [t(Term), " is not a list of facts"], none).
words(uncalled(Name/2, []), ["this ", t(Name), " has no condition and no number, and no rule calls it as a helper"],
      "write a factor as cause(wet | rain, 0.9) or odds_ratio(ill | smoker, 2)") :-
    memberchk(Name, [cause, odds_ratio]).
words(uncalled(Name/Arity, Near), [t(Name), "/", Arity, " is not a kind of fact, and no rule calls it"], Hint) :-
    findall(Kind, fact_kind(Kind, _), Kinds),
    suggestion(Near, ["a fact is ", either(Kinds)], Hint).
words(directive(Goal), ["the directive ", t(Goal), " is not allowed in a theory"],
      "a theory is data: it may use include, table, dynamic and discontiguous. Run a program with pdr prolog").
words(declaration(Kind, Term), [t(Term), " cannot be declared ", Kind], ["write :- ", Kind, " name/2."]).
words(not_a_file_name(Term), [t(Term), " is not a file name"], "write :- include('birds.pl').").
words(include_cycle(Path), [Path, " includes itself"], "remove one include from the cycle").
words(not_a_goal(Term), [t(Term), " is not a goal"], "a rule's body is made of calls, such as member(X, [a, b])").
words(forbidden_goal(Name/Arity, Near, Namesakes),
      ["a rule calls ", t(Name), "/", Arity, ", which is neither in this theory nor a pure built-in"], Hint) :-
    append(Namesakes, Near, Meant),
    suggestion(Meant, "rules cannot reach files, the shell, Python or other modules", Hint).
words(forbidden_function(Name), ["a rule may not use the function ", Name], "a theory means the same on every load").
words(format_use, "a rule may use format/3 only to build a name",
      "write format(atom(Name), \"x~w\", [N]), with names or numbers, and no directives but ~w, ~a, ~d and ~q").
words(rule_error(Formal, Predicate), ["a rule stopped", In, ": "|Reason], "check the arguments of its calls") :-
    ( ground(Predicate), Predicate = Name/Arity -> format(string(In), " in ~q", [Name/Arity]) ; In = "" ),
    rule_error(Formal, Reason).

options_hint(default, "write default(a | b, 0.9, [priority(1)]), with a whole number").
options_hint(variable, "write variable(bmi, real, [range(10, 90), unit('kg/m2')])").

rule_error(instantiation_error, ["a variable is not bound yet"]) :- !.
rule_error(type_error(evaluable, Name/_), [t(Name), " is not a number or a function"]) :- !.
rule_error(type_error(Type, Term), ["expected ", t(Type), " but found ", t(Term)]) :- !.
rule_error(evaluation_error(zero_divisor), ["division by zero"]) :- !.
rule_error(Formal, [t(Formal)]).

		 /*******************************
		 *            LIMITS            *
		 *******************************/

words(Limit, [Before, count(Most), After], Hint) :-
    atom(Limit),
    limit(Limit, Most),
    limit_words(Limit, Before, After, Hint).

limit_words(nesting, "the input is nested more than ", " deep", "a long (a, b, c, ...) needs no inner brackets").
limit_words(clause_length, "a fact or query has more than ", " characters", "check for a missing full stop").
limit_words(clauses, "the file has more than ", " facts and rules", none).
limit_words(digits, "a number has more than ", " digits", none).
limit_words(prob_terms, "a belief has more than ", " prob terms", none).
limit_words(term_size, "a term has more than ", " parts", none).
limit_words(generated_facts, "the rules generate more than ", " facts", "check that this rule comes to an end").
limit_words(rule_inferences, "the rules take more than ", " inferences",
            "check that this rule comes to an end; :- table stops a helper from going round in circles").
limit_words(rule_seconds, "the rules run for more than ", " seconds", "check that this rule comes to an end").
limit_words(rule_megabytes, "the rules need more than ", " MB",
            "check that this rule comes to an end; :- table stops a helper from going round in circles").
limit_words(rule_characters, "the rules handle more than ", " characters of names", none).
