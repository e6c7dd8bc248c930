:- module(pdr_network_wire,
          [ network_call/4,             % +Theory, +Function, +Arguments, -Result
            build_network/2,            % +Theory, +Call
            theory_network/2,           % +Theory, -Network
            wire_formula/3,             % +Theory, +Formula, -Wire
            wire_evidence/3,            % +Theory, +Belief, -Wire
            certain_and_uncertain/3,    % +Belief, -Certain, -Uncertain
            wire_claim/4,               % +Theory, +Belief, -Formula, -Constraints
            claim_constraints/2,        % +Belief, -Constraints
            wire_result/2,              % +Wire, -Result
            proposition_variable/2,     % +Proposition, -Variable
            must_be_known/2             % +Theory, +Checked
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../base/bridge').
:- use_module('../theory/numbering').
:- use_module('../theory/cache').
:- use_module('../theory/theory').
:- use_module('../language/conjuncts').
:- use_module('../language/mistakes').
:- use_module('../language/printer').
:- use_module('../language/syntax').
:- autoload('../language/spelling', [nearest/3]).

/** <module> What crosses to `pdr_lp/bayes/wire.py`, and back

Formulas cross as without_pairs/2 gives them. Evidence is
`[Certain, Uncertain]`: a list of formulas, and a list of `[Formula, Lower, Upper]`.
A claim is a formula whose atoms count along a list of `[Psi, Phi, Lower, Upper]`.
An answer is `[Lower, Upper]`, followed by the attained bounds unless it is tight, or the reason why it is empty.
*/

%!  network_call(+Theory, +Function, +Arguments, -Result) is det.
%
%   Calls Function with the network of Theory, and then Arguments.

network_call(Theory, Function, Arguments, Result) :-
    theory_network(Theory, Network),
    Call =.. [Function, Network|Arguments],
    shallow(python('pdr_lp.bayes.wire':Call, Result)).

%!  build_network(+Theory, +Call) is det.
%!  theory_network(+Theory, -Network) is semidet.
%
%   Network is the Python object that Call made for Theory.

build_network(Theory, Call) :-
    cached_resource(Theory, network, Network, shallow(python_object(Call, Network)), free_object).

theory_network(Theory, Network) :-
    cached(Theory, network, Network).

:- meta_predicate shallow(0).

% Python's stack ends before the language's own limit on nesting.
shallow(Goal) :-
    Limit = said("a formula is nested too deeply for a network", "keep it under 400 levels"),
    catch(Goal, error(python_error('RecursionError', _), _), throw(error(resource_error(pdr_limit(Limit)), none))).

%!  wire_formula(+Theory, +Formula, -Wire) is det.
%!  must_be_known(+Theory, +Checked:list) is det.
%
%   A conditional becomes `[Psi, Phi]`. Both refuse a proposition that the network lacks.

wire_formula(Theory, Formula, Wire) :-
    numbered(Formula, known_atom(Theory), Numbered),
    (   Numbered = ask(Psi, Phi)
    ->  maplist(without_pairs, [Psi, Phi], Wire)
    ;   without_pairs(Numbered, Wire)
    ).

must_be_known(Theory, Checked) :-
    maplist(wire_formula(Theory), Checked, _).

known_atom(Theory, Proposition, Atom) :-
    (   proposition_atom(Theory, Proposition, Known)
    ->  Atom = Known
    ;   unknown(Theory, Proposition)
    ).

unknown(Theory, Proposition) :-
    theory_propositions(Theory, Propositions),
    maplist(proposition_variable, Propositions, Unsorted),
    sort(Unsorted, Names),
    (   nearest(Proposition, Names, Near),
        Near \== []
    ->  listed(Near, " or ", Listed),
        format(string(Hint), "did you mean ~w?", [Listed])
    ;   (   length(Shown, 10),
            append(Shown, [_|_], Names)
        ->  More = " and more"
        ;   Shown-More = Names-""
        ),
        listed(Shown, ", ", Listed),
        format(string(Hint), "it has ~w~w", [Listed, More])
    ),
    term_text(Proposition, Text),
    format(string(Cause), "the network has no variable ~s", [Text]),
    mistake(said(Cause, Hint)).

listed(Terms, Separator, Listed) :-
    maplist(term_text, Terms, Texts),
    atomic_list_concat(Texts, Separator, Listed).

%!  proposition_variable(+Proposition, -Variable) is det.

proposition_variable(Proposition, Variable) :-
    (   Proposition = (Name = _)
    ->  Variable = Name
    ;   Variable = Proposition
    ).

%!  wire_evidence(+Theory, +Belief, -Wire) is det.

wire_evidence(Theory, Belief, [Certain, Uncertain]) :-
    certain_and_uncertain(Belief, Formulas, Constraints),
    maplist(wire_formula(Theory), Formulas, Certain),
    maplist(wire_weight(Theory), Constraints, Uncertain).

wire_weight(Theory, prob(Formula, true, Lower, Upper), [Wire, Lower, Upper]) :-
    wire_formula(Theory, Formula, Wire).

%!  certain_and_uncertain(+Belief, -Certain:list, -Uncertain:list) is det.
%
%   Belief says that the formulas in Certain hold, and the unconditional
%   constraints in Uncertain. Any other evidence is refused.

certain_and_uncertain(Belief, Certain, Uncertain) :-
    evidence_pieces(Belief, Pieces),
    convlist(certain, Pieces, Certain),
    exclude(is_certain, Pieces, Uncertain),
    maplist(must_be_unconditional, Uncertain).

certain(false, false).
certain(prob(Psi, Phi, Bound, Bound), Formula) :-
    (   Bound == 1
    ->  Sure = Psi
    ;   Bound == 0,
        Sure = not(Psi)
    ),
    (   Phi == true
    ->  Formula = Sure
    ;   Formula = implies(Phi, Sure)
    ).

is_certain(Piece) :-
    certain(Piece, _).

must_be_unconditional(prob(_, true, _, _)) :-
    !.
must_be_unconditional(Belief) :-
    belief_text(Belief, Text),
    format(string(Cause), "under bayes, the uncertain evidence ~s has no meaning", [Text]),
    mistake(said(Cause, "Jeffrey's rule takes probabilities for the values of one variable, joined by commas and \c
                         with no condition, as in prob(wet, 0.8)")).

%!  wire_claim(+Theory, +Belief, -Formula, -Constraints) is det.
%
%   The constraints keep their conditions, as the allowance for rounding is one
%   on the conditional probability.

wire_claim(Theory, Belief, Formula, Constraints) :-
    skeleton(Belief, Skeleton, 1-Checked, _-[]),
    numbered(Skeleton, =, Numbered),
    without_pairs(Numbered, Formula),
    maplist(wire_constraint(Theory), Checked, Constraints).

wire_constraint(Theory, prob(Psi0, Phi0, Lower, Upper), [Psi, Phi, Lower, Upper]) :-
    maplist(wire_formula(Theory), [Psi0, Phi0], [Psi, Phi]).

%!  claim_constraints(+Belief, -Constraints) is det.

claim_constraints(Belief, Constraints) :-
    skeleton(Belief, _, 1-Constraints, _-[]).

skeleton(Belief, Skeleton, State0, State) :-
    (   connective(Belief, Operands, Skeleton, Parts)
    ->  foldl(skeleton, Operands, Parts, State0, State)
    ;   atom(Belief)
    ->  Skeleton-State = Belief-State0
    ;   State0 = Number-[Belief|Constraints],
        Skeleton = atom(Number),
        Next is Number + 1,
        State = Next-Constraints
    ).

%!  wire_result(+Wire, -Result) is det.
%
%   Result is `interval(Lower, Upper)`, `enclosure(Lower, Upper, Least, Greatest)` or `empty(Reason)`.

wire_result([Lower, Upper], interval(Lower, Upper)) :-
    !.
wire_result([Lower, Upper, Least, Greatest], enclosure(Lower, Upper, Least, Greatest)) :-
    !.
wire_result(Text, empty(Reason)) :-
    atom_string(Reason, Text).
