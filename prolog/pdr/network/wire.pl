:- module(pdr_network_wire,
          [ network_call/4,             % +Store, +Function, +Arguments, -Result
            built_network/3,            % +Variables, +Rows, -Network
            wire_formula/3,             % +Store, +Formula, -Wire
            wire_evidence/3,            % +Store, +Belief, -Wire
            evidence_parts/3,           % +Belief, -Certain, -Uncertain
            wire_claim/4,               % +Store, +Belief, -Formula, -Constraints
            claim_constraints/2,        % +Belief, -Constraints
            wire_result/2,              % +Wire, -Result
            must_be_known/2             % +Store, +Checked
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../base/bridge').
:- use_module('../theory/numbering').
:- use_module('../base/store').
:- use_module('../language/mistakes').
:- use_module('../language/printer').
:- use_module('../language/propositions').
:- use_module('../language/syntax').
:- autoload('../language/spelling', [nearest/3]).

/** <module> What crosses to `pdr_lp/bayes/wire.py`, and back

Formulas cross as without_pairs/2 gives them. Evidence is
`[Certain, Uncertain]`: a list of formulas, and a list of `[Formula, Lower, Upper]`.
A claim is a formula whose atoms count along a list of `[Psi, Phi, Lower, Upper]`.
An answer is `Lower-Upper`, or the reason why it is empty.
*/

%!  network_call(+Store, +Function, +Arguments, -Result) is det.
%
%   Calls Function with the network of Store, and then Arguments.

network_call(Store, Function, Arguments, Result) :-
    stored(Store, network, Network),
    Call =.. [Function, Network|Arguments],
    shallow(python('pdr_lp.bayes.wire':Call, Result)).

%!  built_network(+Variables, +Rows, -Network) is det.

built_network(Variables, Rows, Network) :-
    shallow(python_object('pdr_lp.bayes.wire':build(Variables, Rows), Network)).

:- meta_predicate shallow(0).

% Python's stack ends before the language's own limit on nesting.
shallow(Goal) :-
    Limit = said("a formula is nested too deeply for a network", "keep it under 400 levels"),
    catch(Goal, error(python_error('RecursionError', _), _), throw(error(resource_error(pdr_limit(Limit)), none))).

%!  wire_formula(+Store, +Formula, -Wire) is det.
%!  must_be_known(+Store, +Checked:list) is det.
%
%   A conditional becomes `[Psi, Phi]`. Both refuse a proposition that the network lacks.

wire_formula(Store, Formula, Wire) :-
    numbered(Formula, known_atom(Store), Numbered),
    (   Numbered = ask(Psi, Phi)
    ->  maplist(without_pairs, [Psi, Phi], Wire)
    ;   without_pairs(Numbered, Wire)
    ).

must_be_known(Store, Checked) :-
    maplist(wire_formula(Store), Checked, _).

known_atom(Store, Proposition, Atom) :-
    (   stored(Store, atom(Proposition), Known)
    ->  Atom = Known
    ;   unknown(Store, Proposition)
    ).

unknown(Store, Proposition) :-
    declared_names(Store, variable, Variables),
    findall(Name, ( stored(Store, atom(Name), _), Name \= (_ = _) ), Propositions),
    append(Propositions, Variables, Unsorted),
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

%!  wire_evidence(+Store, +Belief, -Wire) is det.

wire_evidence(Store, Belief, [Certain, Uncertain]) :-
    evidence_parts(Belief, Formulas, Constraints),
    maplist(wire_formula(Store), Formulas, Certain),
    maplist(wire_weight(Store), Constraints, Uncertain).

wire_weight(Store, prob(Formula, true, Lower, Upper), [Wire, Lower, Upper]) :-
    wire_formula(Store, Formula, Wire).

%!  evidence_parts(+Belief, -Certain:list, -Uncertain:list) is det.
%
%   Belief says that the formulas in Certain hold, and the unconditional
%   constraints in Uncertain. Any other evidence is refused.

evidence_parts(Belief, Certain, Uncertain) :-
    parts(Belief, Certain-Uncertain, []-[]).

parts(true, Parts, Parts) :-
    !.
parts(and(Beliefs), Parts0, Parts) :-
    !,
    foldl(parts, Beliefs, Parts0, Parts).
parts(Belief, Certain0-Uncertain, Certain-Uncertain) :-
    certain(Belief, Formulas),
    !,
    append(Formulas, Certain, Certain0).
parts(Belief, Certain-[Belief|Uncertain], Certain-Uncertain) :-
    Belief = prob(_, true, _, _),
    !.
parts(Belief, _, _) :-
    belief_text(Belief, Text),
    format(string(Cause), "under bayes, the uncertain evidence ~s has no meaning", [Text]),
    mistake(said(Cause, "Jeffrey's rule takes probabilities for the values of one variable, joined by commas and \c
                         with no condition, as in prob(wet, 0.8)")).

certain(false, [false]).
certain(prob(Psi, Phi, Bound, Bound), Formulas) :-
    (   Bound == 1
    ->  Sure = Psi
    ;   Bound == 0,
        Sure = not(Psi)
    ),
    (   Phi \== true
    ->  Formulas = [implies(Phi, Sure)]
    ;   Sure = and(Formulas)
    ->  true
    ;   Formulas = [Sure]
    ).

%!  wire_claim(+Store, +Belief, -Formula, -Constraints) is det.
%
%   The constraints keep their conditions, as the allowance for rounding is one
%   on the conditional probability.

wire_claim(Store, Belief, Formula, Constraints) :-
    skeleton(Belief, Skeleton, 1-Checked, _-[]),
    numbered(Skeleton, =, Numbered),
    without_pairs(Numbered, Formula),
    maplist(wire_constraint(Store), Checked, Constraints).

wire_constraint(Store, prob(Psi0, Phi0, Lower, Upper), [Psi, Phi, Lower, Upper]) :-
    maplist(wire_formula(Store), [Psi0, Phi0], [Psi, Phi]).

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
%   Result is `interval(Lower, Upper)` or `empty(Reason)`.

wire_result(Lower-Upper, interval(Lower, Upper)) :-
    !.
wire_result(Text, empty(Reason)) :-
    atom_string(Reason, Text).
