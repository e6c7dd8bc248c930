:- module(pdr_propositions,
          [ checked_proposition/3,      % +Term, +Store, -Proposition
            checked_name/2,             % +Term, -Name
            checked_label/2,            % +Term, -Label
            state_spelling/2,           % +State, -Spelling
            reserved/2                  % ?Name, ?Arity
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(comparisons).
:- use_module(declarations).
:- use_module(limits).
:- use_module(mistakes).
:- use_module(numbers).
:- use_module(operators).
:- use_module(terms).
:- autoload(spelling, [nearest/3]).

/** <module> What may name a proposition, a variable or a state */

:- set_prolog_flag(optimise, true).

%!  checked_proposition(+Term, +Store, -Proposition) is det.

checked_proposition(Written = Term, Store, Proposition) :-
    !,
    compared_name(Written = Term, Store, Name),
    (   declared_numeric(Store, Name, _, _)
    ->  checked_comparison(Name, =:=, Term, Store, Proposition)
    ;   checked_label(Term, Typed),
        checked_state(Name, Typed, Store, Value),
        Proposition = (Name = Value)
    ).
checked_proposition(Term, Store, Proposition) :-
    compound(Term),
    comparison(Term, _, Operator, Value),
    Operator \== (=:=),
    !,
    compared_name(Term, Store, Name),
    (   declared_numeric(Store, Name, _, _)
    ->  checked_comparison(Name, Operator, Value, Store, Proposition)
    ;   declared_variable(Store, Name, Values)
    ->  mistake(unordered_variable(Name, Values))
    ;   declared_names(Store, numeric, Names),
        nearest(Name, Names, Near),
        mistake(undeclared_numeric(Name, Near))
    ).
checked_proposition(Term, Store, Name) :-
    checked_name(Term, Name),
    (   declared_variable(Store, Name, Values)
    ->  mistake(bare_variable(Name, Values))
    ;   declared_numeric(Store, Name, _, _)
    ->  mistake(bare_numeric(Name))
    ;   true
    ).

compared_name(Comparison, Store, Name) :-
    Comparison =.. [_, Left, Right],
    (   number(Left),
        declared_numeric(Store, Right, _, _)
    ->  mistake(number_first(Comparison))
    ;   checked_name(Left, Name)
    ).

checked_state(Name, Typed, Store, Value) :-
    (   declared_state(Store, Name, Typed)
    ->  Value = Typed
    ;   declared_variable(Store, Name, Values)
    ->  meant_state(Typed, Name, Values, Value)
    ;   findall(Known, ( declared_variable(Store, Known, _) ; declared_numeric(Store, Known, _, _) ), Names),
        nearest(Name, Names, Near),
        mistake(undeclared_variable(Name, Typed, Near))
    ).

meant_state(Typed, Name, Values, Value) :-
    (   ( Key = state_spelling ; Key = state_amount ),
        call(Key, Typed, Same),
        member(Value, Values),
        call(Key, Value, Same)
    ->  true
    ;   nearest(Typed, Values, Near),
        mistake(undeclared_state(Name, Typed, Near, Values))
    ).

%!  state_spelling(+State, -Spelling) is det.
%
%   States with one Spelling, such as `1` and `'1'`, are the same.

state_spelling(State, Spelling) :-
    (   number(State)
    ->  number_text(State, Text),
        atom_string(Spelling, Text)
    ;   Spelling = State
    ).

% The reader drops the zeros of 0.50 and 007, which must still find '0.50' and '007'.
state_amount(State, Amount) :-
    (   atom(State)
    ->  literal_value(State, Amount)
    ;   number(State),
        Amount = State
    ).

%!  checked_label(+Term, -Label) is det.
%
%   A state or the name of a case: any term but a string. Label is canonical.

checked_label(Term, State) :-
    (   string(Term)
    ->  mistake(string(Term))
    ;   argument(0, Term, State)
    ).

%!  checked_name(+Term, -Name) is det.
%
%   Term is an atom or compound that no reader could take for a formula. Name is canonical.

checked_name(Term, Name) :-
    (   atom(Term)
    ->  ( reserved(Term, 0) -> mistake(reserved(Term)) ; composed(Term, Name) )
    ;   compound(Term),
        ordinary_compound(Term, Functor, Arguments),
        length(Arguments, Arity),
        Functor \== '[|]',
        Functor \== {}
    ->  plain_functor(Functor, Arity, Term),
        argument(0, Term, Name)
    ;   string(Term)
    ->  mistake(string(Term))
    ;   mistake(not_a_proposition(Term))
    ).

plain_functor(Functor, Arity, Term) :-
    (   reserved(Functor, Arity)
    ->  mistake(misplaced(Term))
    ;   reserved(Functor, Expected),
        Expected > 0
    ->  mistake(connective_arity(Term, Expected))
    ;   ( memberchk(Functor, [and, or, neg, xor]) ; operator(Functor, Arity) )
    ->  mistake(foreign_connective(Term))
    ;   true
    ).

operator(Functor, Arity) :-
    (   sub_atom(Functor, 0, 1, _, First),
        char_type(First, prolog_symbol)
    ->  true
    ;   Arity =:= 2,
        current_op(_, _, pdr_operators:Functor)
    ).

argument(Depth, Term, Checked) :-
    (   atom(Term)
    ->  composed(Term, Checked)
    ;   ( number(Term) ; string(Term) ; Term == [] )
    ->  canonical_term(Term, Checked)
    ;   Term = [Head|Tail]
    ->  Checked = [CheckedHead|CheckedTail],
        inner_argument(Depth, Head, CheckedHead),
        argument(Depth, Tail, CheckedTail)
    ;   Term = '|'(_, _)
    ->  mistake(misplaced(Term))
    ;   compound(Term)
    ->  ordinary_compound(Term, Written, Arguments),
        composed(Written, Functor),
        maplist(inner_argument(Depth), Arguments, CheckedArguments),
        compound_name_arguments(Checked, Functor, CheckedArguments)
    ;   mistake(not_a_proposition(Term))
    ).

inner_argument(Depth0, Term, Checked) :-
    Depth is Depth0 + 1,
    within_limit(nesting, Depth),
    argument(Depth, Term, Checked).

%!  reserved(?Name, ?Arity) is nondet.
%
%   The words of formulas and beliefs.

reserved(true, 0).
reserved(false, 0).
reserved(\+, 1).
reserved(not, 1).
reserved(',', 2).
reserved(;, 2).
reserved('|', 2).
reserved(=, 2).
reserved(implies, 2).
reserved(iff, 2).
reserved(exactly_one, 1).
reserved(at_most_one, 1).
reserved(prob, 2).
reserved(prob, 1).
reserved(case, 1).
