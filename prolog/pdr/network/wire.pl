:- module(pdr_network_wire,
          [ network_call/4,             % +Theory, +Function, +Arguments, -Result
            build_network/2,            % +Theory, +Call
            theory_network/2,           % +Theory, -Network
            must_have_all_rows/1,       % +Theory
            unless_refused/1,           % :Goal
            network_structure/1,        % +Theory
            framed/4,                   % +Theory, +Asked, +Evidence, -Framed
            wire_formula/3,             % +Framed, +Formula, -Wire
            wire_evidence/3,            % +Framed, +Belief, -Wire
            certain_and_uncertain/3,    % +Belief, -Certain, -Uncertain
            wire_claim/4,               % +Framed, +Belief, -Formula, -Constraints
            question_conditionals/2,    % +Question, -Conditionals
            no_such_variable/2,         % +Theory, +Name
            wire_result/2,              % +Wire, -Result
            must_be_known/3             % +Theory, +Asked, +Evidence
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../base/bridge').
:- use_module('../theory/numbering').
:- use_module('../theory/cache').
:- use_module('../theory/theory').
:- use_module('../language/comparisons').
:- use_module('../language/conjuncts').
:- use_module('../language/declarations').
:- use_module('../language/mistakes').
:- use_module('../language/printer').
:- use_module('../language/syntax').
:- use_module(domain).
:- use_module(special_evidence).
:- autoload('../language/spelling', [nearest/3]).
:- autoload(building, [add_structure/1, add_tables/1]).
:- autoload(frames, [comparison_atoms/4, frame_splits/2, question_frame/4]).
:- autoload(rule_consistency, [must_have_rows/1]).
:- autoload(rule_wire, [wire_rule_row/3]).

/** <module> What crosses to `pdr_lp/bayes/wire.py`, and back

Formulas cross as without_pairs/2 gives them. Evidence is
`[Certain, Uncertain, Splits]`. Certain has formulas, `[do, [Formula]]` and `[likelihood, [Formula], Low, High]`,
Uncertain has `[Formula, Lower, Upper]`, and Splits are as in frame_splits/2.
A claim is a formula whose atoms count along a list of `[Psi, Phi, Lower, Upper]`.
An answer is `[Lower, Upper]`, followed by the attained bounds unless it is tight, or the reason why it is empty.
*/

%!  network_call(+Theory, +Function, +Arguments, -Result) is det.
%
%   Calls Function with the network of Theory, and then Arguments. Rows that rules make are worked out as it needs them.

network_call(Theory, Function, Arguments, Result) :-
    theory_network(Theory, Network),
    ( has_families(Theory) -> must_have_rows(Theory) ; true ),
    shallow(python('pdr_lp.bayes.wire':ask(Network, Function, Arguments), [Outcome, Value])),
    (   Outcome == "done"
    ->  Result = Value
    ;   supply_rows(Theory, Network, Value),
        network_call(Theory, Function, Arguments, Result)
    ).

%   Wanted has `[Variable, Holding]` for rows that the network lacks.

supply_rows(Theory, Network, Wanted) :-
    maplist(wire_rule_row(Theory), Wanted, Rows),
    python('pdr_lp.bayes.wire':supply(Network, Rows), _).

%!  must_have_all_rows(+Theory) is det.
%
%   Throws what a question would that needed every row, except for a limit or an unfitted fact.

must_have_all_rows(Theory) :-
    network_call(Theory, needed, [], Wanted),
    forall(member(Row, Wanted), ignore(unless_refused(wire_rule_row(Theory, Row, _)))).

%!  unless_refused(:Goal) is semidet.
%
%   Fails where Goal meets a limit, or needs an unfitted fact.

:- meta_predicate unless_refused(0).

unless_refused(Goal) :-
    catch(catch(Goal, error(pdr_input(_), _), fail), error(resource_error(pdr_limit(_)), _), fail).

%!  network_structure(+Theory) is det.
%
%   From now on Theory has variables and families, even if it is a default theory.

network_structure(Theory) :-
    (   theory_kind(Theory, defaults)
    ->  cached(Theory, structure, _, add_structure(Theory))
    ;   true
    ).

%!  build_network(+Theory, +Call) is det.
%!  theory_network(+Theory, -Network) is det.
%
%   Network is the Python object that Call made for Theory.

build_network(Theory, Call) :-
    cached_resource(Theory, network, Network, shallow(python_object(Call, Network)), free_object).

theory_network(Theory, Network) :-
    (   cached(Theory, network, Known)
    ->  Network = Known
    ;   network_structure(Theory),
        add_tables(Theory),
        cached(Theory, network, Network)
    ).

:- meta_predicate shallow(0).

% Python's stack ends before the language's own limit on nesting.
shallow(Goal) :-
    Limit = said("a formula is nested too deeply for a network", "keep it under 400 levels"),
    catch(Goal, error(python_error('RecursionError', _), _), throw(error(resource_error(pdr_limit(Limit)), none))).

%!  framed(+Theory, +Asked:list, +Evidence, -Framed) is det.
%
%   Framed stands for Theory in the predicates below, for one question: the checked terms Asked, and Evidence.
%   Theory itself will do where there are no thresholds but its own.

framed(Theory, Asked, Evidence, framed(Theory, Frame)) :-
    network_structure(Theory),
    (   theory_declarations(Theory, Declarations),
        declared_numeric(Declarations, _, _, _)
    ->  evidence_uses(Theory, Evidence, Observed, Others),
        append(Asked, Others, Used),
        question_frame(Theory, Used, Observed, Frame)
    ;   Frame = []
    ).

%   Observed are the formulas that Evidence makes certain, also by an intervention. Others are its other checked terms.

evidence_uses(Theory, Evidence, Observed, Others) :-
    evidence_pieces(Evidence, Pieces),
    maplist(piece_use(Theory), Pieces, Uses),
    findall(Formula, member(observed(Formula), Uses), Observed),
    findall(Checked, member(other(Checked), Uses), Others).

piece_use(Theory, Piece, Use) :-
    (   \+ certain(Piece, _)
    ->  Use = other(Piece)
    ;   certain(Piece, Formula),
        (   special_evidence(Theory, Formula, Special)
        ->  ( Special = likelihood(Report, _, _) -> Use = other(Report) ; Special = do(Set), Use = observed(Set) )
        ;   Use = observed(Formula)
        )
    ),
    !.

frame_of(Framed, Theory, Frame) :-
    (   Framed = framed(Theory, Frame)
    ->  true
    ;   Theory-Frame = Framed-[],
        network_structure(Theory)
    ).

%!  wire_formula(+Framed, +Formula, -Wire) is det.
%!  must_be_known(+Theory, +Asked:list, +Evidence) is det.
%
%   A conditional becomes `[Psi, Phi]`. Both refuse a proposition that the network lacks.

wire_formula(Framed, Formula, Wire) :-
    frame_of(Framed, Theory, Frame),
    numbered(Formula, known_atom(Theory, Frame), Numbered),
    (   Numbered = ask(Psi, Phi)
    ->  maplist(without_pairs, [Psi, Phi], Wire)
    ;   without_pairs(Numbered, Wire)
    ).

must_be_known(Theory, Asked, Evidence) :-
    evidence_uses(Theory, Evidence, Observed, Others),
    append([Asked, Observed, Others], Checked),
    framed(Theory, Checked, true, Framed),
    maplist(wire_formula(Framed), Checked, _).

known_atom(Theory, Frame, Proposition, Formula) :-
    (   state_atom(Theory, Proposition, Atom)
    ->  Formula = Atom
    ;   comparison(Proposition, _, _, _)
    ->  (   comparison_atoms(Theory, Frame, Proposition, Found)
        ->  Formula = Found
        ;   formula_text(atom(Proposition), Text),
            format(string(Cause), "~s needs a threshold that the theory lacks, which cannot be used here", [Text]),
            mistake(said(Cause, none))
        )
    ;   no_such_variable(Theory, Proposition)
    ).

%!  no_such_variable(+Theory, +Name) is det.
%
%   Always throws.

no_such_variable(_, Proposition) :-
    special_form(Proposition),
    !,
    term_text(Proposition, Text),
    format(string(Cause), "~s has a meaning only under bayes, as a part of the evidence by itself", [Text]),
    mistake(said(Cause, "join it to the rest with commas, and keep it out of the query, prob and other connectives")).
no_such_variable(Theory, Proposition) :-
    findall(Name, domain_variable(Theory, _, variable(Name, _, _, _)), Unsorted),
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

%!  wire_evidence(+Framed, +Belief, -Wire) is det.

wire_evidence(Framed, Belief, [Certain, Uncertain, Splits]) :-
    certain_and_uncertain(Belief, Formulas, Constraints),
    maplist(wire_certain(Framed), Formulas, Certain),
    maplist(wire_weight(Framed), Constraints, Uncertain),
    frame_of(Framed, _, Frame),
    ( Frame == [] -> Splits = [] ; frame_splits(Frame, Splits) ).

wire_certain(Framed, Formula, Wire) :-
    frame_of(Framed, Theory, _),
    (   special_evidence(Theory, Formula, Special)
    ->  Special =.. [Word, About|Ratio],
        wire_formula(Framed, About, Inner),
        Wire = [Word, [Inner]|Ratio]
    ;   wire_formula(Framed, Formula, Wire)
    ).

wire_weight(Framed, prob(Formula, true, Lower, Upper), [Wire, Lower, Upper]) :-
    wire_formula(Framed, Formula, Wire).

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

%!  wire_claim(+Framed, +Belief, -Formula, -Constraints) is det.
%
%   The constraints keep their conditions, as the allowance for rounding is one
%   on the conditional probability.

wire_claim(Framed, Belief, Formula, Constraints) :-
    skeleton(Belief, Skeleton, 1-Checked, _-[]),
    numbered(Skeleton, =, Numbered),
    without_pairs(Numbered, Formula),
    maplist(wire_constraint(Framed), Checked, Constraints).

wire_constraint(Framed, prob(Psi0, Phi0, Lower, Upper), [Psi, Phi, Lower, Upper]) :-
    maplist(wire_formula(Framed), [Psi0, Phi0], [Psi, Phi]).

%!  question_conditionals(+Question, -Conditionals) is det.
%
%   Conditionals are the distinct ones that a query or a claim is about.

question_conditionals(conditional(Psi, Phi), [conditional(Psi, Phi)]).
question_conditionals(claim(Belief), Conditionals) :-
    skeleton(Belief, _, 1-Constraints, _-[]),
    findall(conditional(Psi, Phi), member(prob(Psi, Phi, _, _), Constraints), Repeated),
    list_to_set(Repeated, Conditionals).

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
