:- module(pdr_diagnosis,
          [ most_probable/4,            % +Theory, +Evidence, +Options, -Ranking
            next_test/5,                % +Theory, +Subject, +Evidence, +Options, -Result
            possible/3                  % +Found, +Question, +Evidence
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../../language/conjuncts').
:- use_module('../../language/mistakes').
:- use_module('../../language/printer').
:- use_module('../../language/reader').
:- use_module('../../network/domain').
:- use_module('../../network/wire').
:- use_module(states).

/** <module> The likeliest explanation, and what to observe next

Both read the theory as a network, whatever its default semantics.
*/

%!  most_probable(+Theory, +Evidence, +Options, -Ranking:pairs) is det.
%
%   Options may have `of` and `top`.

most_probable(Theory, Evidence, Options, Ranking) :-
    framed(Theory, [], Evidence, Framed),
    wire_evidence(Framed, Evidence, Given),
    (   listed_variables(Theory, of, Options, Chosen)
    ->  true
    ;   findall(Number, domain_variable(Theory, Number, _), Chosen)
    ),
    ( get_dict(top, Options, Top) -> true ; Top = 1 ),
    (   integer(Top), Top > 0
    ->  true
    ;   mistake(said("top must be a whole number above 0", none))
    ),
    network_call(Theory, most_probable, [Chosen, Given, Top], Found),
    possible(Found, conditional(true, true), Evidence),
    maplist(explanation(Theory, Chosen), Found, Ranking).

explanation(Theory, Chosen, [States, Probability], formula(Formula)-Probability) :-
    foldl(state_conjuncts(Theory), Chosen, States, Conjuncts, []),
    checked_conjunction(Conjuncts, Formula).

state_conjuncts(Theory, Number, State, Conjuncts, Rest) :-
    domain_variable(Theory, Number, variable(Name, States, _, _)),
    once(state_formula(States, Name, State, Formula)),
    (   Formula = and(Parts)
    ->  append(Parts, Rest, Conjuncts)
    ;   Conjuncts = [Formula|Rest]
    ).

%!  next_test(+Theory, +Subject, +Evidence, +Options, -Result) is det.
%
%   Options may have `among`.

next_test(Theory, Subject, Evidence, Options, noted(Ranking, Notes)) :-
    (   Subject = variable(Name)
    ->  Question = conditional(true, true),
        framed(Theory, [], Evidence, Framed),
        named_variable(Theory, Name, Number),
        domain_variable(Theory, Number, variable(_, States, First, _)),
        state_count(States, Count),
        Last is First + Count - 1,
        numlist(First, Last, Outcomes),
        Condition = true
    ;   Subject = conditional(Psi, Phi),
        Question = Subject,
        framed(Theory, [Subject], Evidence, Framed),
        maplist(wire_formula(Framed), [Phi, Psi, not(Psi)], [Condition|Outcomes])
    ),
    wire_evidence(Framed, Evidence, Given),
    ( listed_variables(Theory, among, Options, Among) -> true ; Among = @(none) ),
    network_call(Theory, next_test, [Outcomes, Condition, Among, Given], Found),
    possible(Found, Question, Evidence),
    Found = [Pairs, @(Centred)],
    findall(name(Test)-Bits, ( member([Each, Bits], Pairs), domain_variable(Theory, Each, variable(Test, _, _, _)) ),
            Ranking),
    (   Centred == true
    ->  Notes = [note(central_network, "the bits are those of one central network within the intervals")]
    ;   Notes = []
    ).

%!  possible(+Found, +Question, +Evidence) is det.
%
%   Python finds nothing if the evidence, or the condition of Question with it, has probability 0.

possible(Found, conditional(_, Phi), Evidence) :-
    (   Found \== @(none)
    ->  true
    ;   ( Phi == true -> Both = Evidence ; Both = and([prob(Phi, true, 1, 1), Evidence]) ),
        belief_text(Both, Text),
        throw(error(pdr_impossible_evidence(Text), ranking))
    ).

% Fails if the option is not given.
listed_variables(Theory, Key, Options, Numbers) :-
    get_dict(Key, Options, Written),
    ( is_list(Written) -> Terms = Written ; Terms = [Written] ),
    foldl(variables(Theory), Terms, Repeated, []),
    list_to_set(Repeated, Numbers).

% From Python a name comes as text: as it is in Theory.network, or as the language writes it, or several with commas.
variables(Theory, Term, Numbers, Rest) :-
    (   \+ ground(Term)
    ->  mistake(said("a variable's name must be quoted if it starts with a capital", none))
    ;   variable_number(Theory, Term, Number)
    ->  Numbers = [Number|Rest]
    ;   Term = (One, Others)
    ->  foldl(variables(Theory), [One, Others], Numbers, Rest)
    ;   atom(Term),
        written_names(Theory, Term, Names)
    ->  foldl(variables(Theory), Names, Numbers, Rest)
    ;   named_variable(Theory, Term, _)
    ).

written_names(Theory, Text, Names) :-
    split_string(Text, ",", " ", Parts),
    maplist(atom_string, Names, Parts),
    forall(member(Name, Names), variable_number(Theory, Name, _)),
    !.
written_names(_, Text, [Term]) :-
    catch(text_term(Text, query, Term), error(pdr_input(_), _), fail),
    ground(Term),
    Term \== Text.

named_variable(Theory, Name, Number) :-
    (   variable_number(Theory, Name, Known)
    ->  Number = Known
    ;   no_such_variable(Theory, Name)
    ).
