:- module(pdr_data_new_facts,
          [ subclass/5,                 % +Theory, +Inside, +Outside, +Further, -Reply
            default_text/5,             % +Theory, +Id, +Conjuncts, +Priority, -Text
            refitted/3,                 % +Theory, +Changes, -Handle
            reread/5                    % +Text, +Name, +Root, +Encoding, -Reply
          ]).
:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module('../../base/bridge').
:- use_module('../../language/comparisons').
:- use_module('../../language/conjuncts').
:- use_module('../../language/kinds').
:- use_module('../../language/printer').
:- use_module('../../language/reader').
:- use_module('../../network/background').
:- use_module('../../network/conditions').
:- use_module('../../network/domain').
:- use_module('../../theory/theory').
:- use_module('../loading').
:- use_module(outline).

/** <module> The facts that fitting and auditing write */

%!  subclass(+Theory, +Inside, +Outside, +Further, -Reply) is det.
%
%   The class meets the conditions of the facts Inside, and none of those of Outside. Reply is `[Texts, Wire]` for its
%   conjuncts, less those that the others imply, or `@(none)` if there can be no such class. The caller will add the
%   conjuncts Further, which are comparisons as in a wire, so those that they imply are also left out.

subclass(Theory, Inside, Outside, Further, Reply) :-
    certainties(Theory, Background),
    maplist(fact_condition(Theory), Inside, Met),
    maplist(fact_condition(Theory), Outside, Unmet),
    checked_conjuncts(and(Met), Given),
    formula_condition(Theory, and(Given), Known),
    maplist(denial(Theory, Background, Known), Unmet, Denials),
    append(Given, Denials, Repeated),
    list_to_set(Repeated, Conjuncts),
    formula_condition(Theory, and(Conjuncts), Whole),
    (   implies(Background, Whole, false)
    ->  Reply = @(none)
    ;   maplist(meaning(Theory), Conjuncts, Meanings),
        needed(Meanings, Background, [], Needed),
        exclude(superseded(Further), Needed, Kept),
        maplist(formula_text, Kept, Texts),
        formula_wire(Theory, and(Kept), Wire),
        Reply = [Texts, Wire]
    ).

fact_condition(Theory, Id, Phi) :-
    theory_fact(Theory, Id, fact(Body, _)),
    rule_body(Body, _, prob(_, Phi, _, _)).

%   Among the young, "not young and male" is written "not male".

denial(Theory, Background, Known, Phi, Denial) :-
    checked_conjuncts(Phi, Conjuncts),
    exclude(follows(Theory, Background, Known), Conjuncts, Open),
    checked_conjunction(Open, Rest),
    opposite(Rest, Denial).

follows(Theory, Background, Known, Checked) :-
    formula_condition(Theory, Checked, Condition),
    implies(Background, Known, Condition).

opposite(not(Formula), Formula) :- !.
opposite(atom(Comparison), atom(Opposite)) :-
    comparison(Comparison, Name, Operator, Number),
    memberchk(Operator-Other, [(>=)-(<), (<)-(>=), (>)-(=<), (=<)-(>)]),
    !,
    once(comparison(Opposite, Name, Other, Number)).
opposite(Formula, not(Formula)).

meaning(Theory, Checked, meaning(Checked, Condition, Variables)) :-
    formula_condition(Theory, Checked, Condition),
    condition_variables(Condition, Variables).

needed([], _, Kept, Needed) :-
    reverse(Kept, InOrder),
    maplist(arg(1), InOrder, Needed).
needed([Meaning|Later], Background, Kept, Needed) :-
    checkpoint,
    Meaning = meaning(_, Condition, Variables),
    (   (   Condition == true
        ;   ( member(meaning(_, Other, Its), Kept) ; member(meaning(_, Other, Its), Later) ),
            ( Background == [] -> ord_subset(Its, Variables) ; true ),
            implies(Background, Other, Condition)
        )
    ->  needed(Later, Background, Kept, Needed)
    ;   needed(Later, Background, [Meaning|Kept], Needed)
    ).

superseded(Further, atom(Comparison)) :-
    comparison(Comparison, Name, Operator, Number),
    term_text(Name, Text),
    member([_, Variable, Its, Threshold], Further),
    atom_string(Variable, Text),
    (   Its == (>=)
    ->  memberchk(Operator, [>=, >]), Threshold > Number
    ;   memberchk(Operator, [<, =<]), Threshold =< Number
    ).

%!  default_text(+Theory, +Id, +Conjuncts, +Priority, -Text) is det.
%
%   Text is an unfitted default with the head of the fact Id. Conjuncts are texts, and may use names that Theory lacks.

default_text(Theory, Id, Conjuncts, Priority, Text) :-
    theory_fact(Theory, Id, fact(Body, _)),
    rule_body(Body, _, prob(Psi, _, _, _)),
    formula_text(Psi, Plain),
    ( ( Psi = and(_) ; Psi = or(_) ) -> bracketed(Plain, Head) ; Head = Plain ),
    maplist(conjunct_text, Conjuncts, Texts),
    atomic_list_concat(Texts, ', ', Joined),
    ( Texts = [_, _|_] -> bracketed(Joined, Condition) ; Condition = Joined ),
    ( Texts == [] -> Bar = "" ; Bar = " | " ),
    ( Priority =:= 0 -> Options = "" ; format(string(Options), ", [priority(~d)]", [Priority]) ),
    format(string(Text), "default(~w~w~w, fit~w)", [Head, Bar, Condition, Options]).

conjunct_text(Text, Safe) :-
    text_term(Text, condition, Term),
    ( ( Term = (_ ; _) ; Term = (_, _) ) -> bracketed(Text, Safe) ; Safe = Text ).

bracketed(Text, Bracketed) :-
    format(string(Bracketed), "(~w)", [Text]).

%!  refitted(+Theory, +Changes, -Handle) is det.
%
%   A change is `[Id, Items]`, where Items take the place of that fact. An item is `[Lower, Upper]` for the fact
%   itself with these bounds, or the text of a new one.

refitted(Theory, Changes, prolog(Fitted)) :-
    findall(Id-Items, member([Id, Items], Changes), Pairs),
    list_to_assoc(Pairs, ById),
    theory_declarations(Theory, Declarations),
    findall(fact(New, Place),
            (   theory_fact(Theory, Id, fact(Body, Place)),
                (   get_assoc(Id, ById, Items)
                ->  member(Item, Items),
                    item_body(Item, Body, Declarations, New)
                ;   New = Body
                )
            ),
            Facts),
    source_theory(checked(Facts), Fitted).

item_body([Lower, Upper], Body, _, New) :-
    !,
    Body =.. [Kind, prob(Psi, Phi, _, _)|More],
    New =.. [Kind, prob(Psi, Phi, Lower, Upper)|More].
item_body(Text, _, Declarations, Body) :-
    text_term(Text, fact, Term),
    checked_body(Term, Declarations, Body).

%!  reread(+Text, +Name, +Root, +Encoding, -Reply) is det.
%
%   Reply is `[theory, Handle]` for the file Name if it held Text, or `[uncalled, Line]` for a helper that no rule calls.

reread(Text, Name, Root, Encoding, Reply) :-
    atom_string(Text, String),
    catch(( source_theory(file(Name, [text(String), root(Root), encoding(Encoding)]), Theory),
            Reply = [theory, prolog(Theory)]
          ),
          error(pdr_input(uncalled(_, _)), at(Name, Line)),
          Reply = [uncalled, Line]).
