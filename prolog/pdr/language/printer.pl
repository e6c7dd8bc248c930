:- module(pdr_printer,
          [ formula_text/2,             % +Formula, -String
            conditional_text/2,         % +Conditional, -String
            belief_text/2,              % +Belief, -String
            question_text/2,            % +Question, -String
            fact_text/2,                % +Body, -String
            plain_text/2,               % +Term, -Text
            term_text/2,                % +Term, -String
            formula_term/2,             % +Formula, -Term
            fact_term/2                 % +Body, -Term
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3]).
:- use_module(comparisons, [comparison/4]).
:- use_module(kinds).
:- reexport(numbers, [number_text/2]).
:- use_module(numbers, [exact_number/2]).
:- use_module(operators).
:- use_module(syntax, [connective/4]).

/** <module> From checked terms back to what users write

Every text reads back as the checked term that it came from.
*/

%!  formula_term(+Formula, -Term) is det.
%
%   Also takes a belief, in which it writes out every prob/2.

formula_term(atom(Proposition), Term) :-
    !,
    ( Proposition = (Name =:= Number) -> Term = (Name = Number) ; Term = Proposition ).
formula_term(prob(Psi, Phi, Lower, Upper), Term) :-
    !,
    conditional_term(Psi, Phi, Conditional),
    Term = prob(Conditional, [Lower, Upper]).
formula_term(and([prob(Formula, true, 1, 1)|Beliefs]), Term) :-
    !,
    ( Formula = and(Formulas) -> true ; Formulas = [Formula] ),
    append(Formulas, Beliefs, Conjuncts),
    formula_term(and(Conjuncts), Term).
formula_term(Formula, Term) :-
    (   connective(Formula, Operands, Like, Terms)
    ->  maplist(formula_term, Operands, Terms),
        written(Like, Term)
    ;   Term = Formula
    ).

written(not(Term), \+ Term) :- !.
written(and(Terms), Term) :- !, chained(Terms, ',', true, Term).
written(or(Terms), Term) :- !, chained(Terms, ;, false, Term).
written(Term, Term).

chained([], _, Empty, Empty).
chained([First|Terms], Operator, Empty, Term) :-
    (   Terms == []
    ->  Term = First
    ;   Term =.. [Operator, First, Rest],
        chained(Terms, Operator, Empty, Rest)
    ).

conditional_term(Psi, Phi, Term) :-
    formula_term(Psi, Consequent),
    (   Phi == true
    ->  Term = Consequent
    ;   formula_term(Phi, Antecedent),
        Term = '|'(Consequent, Antecedent)
    ).

belief_term(Belief, Term) :-
    (   Belief = prob(Formula, true, 1, 1),
        Formula \== true
    ->  formula_term(Formula, Term)
    ;   formula_term(Belief, Term)
    ).

question_term(conditional(Psi, Phi), Term) :-
    conditional_term(Psi, Phi, Term).
question_term(claim(Belief), Term) :-
    (   atom(Belief)
    ->  Term = prob(Belief, [1, 1])
    ;   formula_term(Belief, Term)
    ).

%!  fact_term(+Body, -Term) is det.

fact_term(Body, Term) :-
    functor(Body, Kind, _),
    body_arguments(Body, Arguments),
    maplist(argument_term, Arguments, Terms),
    Term =.. [Kind|Terms].

argument_term(question(Question), Term) :- question_term(Question, Term).
argument_term(belief(Belief), Term) :- belief_term(Belief, Term).
argument_term(bounds(Lower, Upper), Term) :- ( Lower == fit -> Term = fit ; Term = [Lower, Upper] ).
argument_term(plain(Term), Term).

%!  formula_text(+Formula, -Text:string) is det.
%!  conditional_text(+Conditional, -Text:string) is det.
%!  belief_text(+Belief, -Text:string) is det.
%!  question_text(+Question, -Text:string) is det.

formula_text(Formula, Text) :-
    formula_term(Formula, Term),
    term_text(Term, Text).

conditional_text(Conditional, Text) :-
    question_text(Conditional, Text).

belief_text(Belief, Text) :-
    belief_term(Belief, Term),
    term_text(Term, Text).

question_text(Question, Text) :-
    question_term(Question, Term),
    term_text(Term, Text).

%!  fact_text(+Body, -Text:string) is det.
%
%   Text has no full stop. Bounds are as short as the language allows. Prolog itself can read it.

fact_text(Body, Text) :-
    functor(Body, Kind, _),
    body_arguments(Body, Arguments),
    (   Arguments = [First, bounds(1, 1)],
        fact_form(Kind, 1)
    ->  Shown = [First]
    ;   Shown = Arguments
    ),
    applied(Kind, fact_argument, Shown, Pieces, []),
    maplist(consultable, Pieces, Quoted),
    atomics_to_string(Quoted, Text).

consultable(Piece, Quoted) :-
    (   declaration_word(Piece)
    ->  atomics_to_string(["'", Piece, "'"], Quoted)
    ;   Quoted = Piece
    ).

fact_argument(bounds(Lower, Upper)) -->
    !,
    bounds(Lower, Upper).
fact_argument(plain(Term)) -->
    !,
    plain(Term).
fact_argument(Argument) -->
    { argument_term(Argument, Term) },
    argument(Term).

%!  term_text(+Term, -Text:string) is det.
%
%   Text is Term, a formula or belief as users write it, or any other term.

term_text(Term, Text) :-
    term(Term, top, Pieces, []),
    atomics_to_string(Pieces, Text).

%   term(+Term, +Context)//
%
%   Context is `top`, `argument` or `operand`. Brackets go wherever a person might hesitate.

term(Term, _) -->
    { var(Term) },
    !,
    ["_"].
term('|'(Consequent, Antecedent), Context) -->
    !,
    bracketed_if(Context == operand, ( term(Consequent, operand), [" | "], term(Antecedent, operand) )).
term((First, Rest), Context) -->
    !,
    bracketed_if(Context \== top, chain((First, Rest), ',', ", ")).
term((First ; Rest), Context) -->
    !,
    bracketed_if(Context \== top, chain((First ; Rest), ;, " ; ")).
term(\+ Term, _) -->
    !,
    ["\\+ "], term(Term, operand).
term(prob(Conditional, Bounds), _) -->
    { ground(Bounds), Bounds = [Lower, Upper], rational(Lower), rational(Upper) },
    !,
    ["prob("], argument(Conditional), [", "], bounds(Lower, Upper), [")"].
term(Name = Value, _) -->
    !,
    plain(Name), [" = "], plain(Value).
term(Term, _) -->
    { comparison(Term, Name, Operator, Number) },
    !,
    { Operator == (=:=) -> Sign = (=) ; Sign = Operator },
    plain(Name), [" ", Sign, " "], plain(Number).
term(Term, _) -->
    { compound(Term), compound_name_arguments(Term, Name, Arguments) },
    (   { memberchk(Name, [implies, iff]) }
    ->  applied(Name, argument, Arguments)
    ;   { Term = do(Value), is_literal(Value) }
    ->  applied(Name, argument, Arguments)
    ;   { Term = likelihood(Value, Ratio), is_literal(Value) }
    ->  [Name, "("], term(Value, argument), [", "], plain(Ratio), [")"]
    ;   { memberchk(Name, [exactly_one, at_most_one]), Arguments = [Terms], is_list(Terms) }
    ->  [Name, "(["], separated(Terms, argument), ["])"]
    ),
    !.
term(Term, _) -->
    plain(Term).

is_literal(Term) :-
    nonvar(Term),
    (   Term = (\+ Inner)
    ->  is_literal(Inner)
    ;   atom(Term)
    ->  true
    ;   Term = (_ = _)
    ->  true
    ;   comparison(Term, _, Operator, _),
        Operator \== (=:=)
    ).

:- meta_predicate bracketed_if(0, //, ?, ?).

bracketed_if(Condition, Inside) -->
    (   { Condition }
    ->  ["("], Inside, [")"]
    ;   Inside
    ).

chain(Term, Operator, Separator) -->
    (   { compound(Term), compound_name_arguments(Term, Operator, [First, Rest]) }
    ->  term(First, operand), [Separator], chain(Rest, Operator, Separator)
    ;   term(Term, operand)
    ).

:- meta_predicate applied(+, 3, +, ?, ?), separated(+, 3, ?, ?).

applied(Name, Item, Arguments) -->
    [Name, "("], separated(Arguments, Item), [")"].

separated([], _) --> [].
separated([First|Rest], Item) -->
    call(Item, First),
    ( { Rest == [] } -> [] ; [", "], separated(Rest, Item) ).

argument(Term) -->
    term(Term, argument).

bounds(fit, fit) -->
    !,
    [fit].
bounds(Lower, Upper) -->
    { number_text(Lower, Low), number_text(Upper, High) },
    (   { Lower == Upper }
    ->  [Low]
    ;   ["[", Low, ", ", High, "]"]
    ).

plain(Term) -->
    {   with_decimals(Term, Shown),
        (   atom(Term),
            ( current_op(_, _, pdr_operators:Term) ; sub_atom(Term, _, 1, 0, Last), char_type(Last, prolog_symbol) )
        ->  Format = "(~W)"
        ;   Format = "~W"
        ),
        format(string(Text), Format,
               [Shown, [quoted(true), spacing(next_argument), priority(699), module(pdr_operators)]])
    },
    [Text].

% Inside a name 1/2 is not the number 0.5, so there a rational is a short decimal or else is written 1r3.
with_decimals(Term, Shown) :-
    (   compound(Term)
    ->  compound_name_arguments(Term, Name, Arguments),
        maplist(with_decimals, Arguments, Converted),
        compound_name_arguments(Shown, Name, Converted)
    ;   rational(Term),
        \+ integer(Term),
        abs(Term) > 1r1000000000000000, abs(Term) < 1000000000000000,
        Float is float(Term),
        exact_number(Float, Term)
    ->  Shown = Float
    ;   Shown = Term
    ).

%!  plain_text(+Term, -Text:string) is det.
%
%   As term_text/2, but an atom has no quotes.

plain_text(Term, Text) :-
    (   atom(Term)
    ->  atom_string(Term, Text)
    ;   term_text(Term, Text)
    ).
