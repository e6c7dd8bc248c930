:- module(pdr_frames,
          [ question_frame/4,           % +Theory, +Asked, +Observed, -Frame
            frame_splits/2,             % +Frame, -Splits
            comparison_atoms/4          % +Theory, +Frame, +Comparison, -Formula
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../language/comparisons').
:- use_module('../theory/theory').
:- use_module(domain).
:- use_module(pieces).

/** <module> Thresholds that only a question has

They split a piece of a numeric variable in unknown shares. The finer pieces are the states of one
more variable, whose atoms follow the network's. A frame lists what a question needs:

  | `split(Variable, FirstAtom, Cuts, Owners)` | Owners are as in piece_owners/3 |
  | `inside(Comparison, Atom)`                 | Observing Comparison is observing the piece that holds it |
*/

%!  question_frame(+Theory, +Asked:list, +Observed:list, -Frame) is det.
%
%   Observed are the certain conjuncts of a question's evidence, and Asked its other checked terms.

question_frame(Theory, Asked, Observed, Frame) :-
    findall(Variable-Use, finer_use(Theory, Asked, Observed, Variable, Use), Uses),
    keysort(Uses, Sorted),
    group_pairs_by_key(Sorted, Grouped),
    domain_size(Theory, _, Last),
    First is Last + 1,
    foldl(frame_entry(Theory), Grouped, Frame, First, _).

finer_use(Theory, Asked, Observed, Variable, How-Comparison) :-
    (   member(Checked, Asked),
        How = asked
    ;   member(Checked, Observed),
        ( Checked = atom(_) -> How = observed ; How = asked )
    ),
    mentioned(Checked, Comparison),
    comparison(Comparison, Name, _, _),
    variable_number(Theory, Name, Variable),
    domain_variable(Theory, Variable, variable(_, pieces(Cuts), _, _)),
    theory_declarations(Theory, Declarations),
    \+ comparison_condition(Declarations, Variable, Cuts, Comparison, _).

%   A share does not depend on anything else, so it cancels out of a posterior unless it is used twice.

frame_entry(Theory, Variable-Uses, Entry, First, Next) :-
    domain_variable(Theory, Variable, variable(_, pieces(Cuts), Atom, _)),
    theory_declarations(Theory, Declarations),
    pairs_values(Uses, Comparisons),
    append(Cuts, Comparisons, All),
    compared_cuts(Declarations, All, Fine),
    piece_owners(Cuts, Fine, Owners),
    (   Uses = [observed-Comparison],
        comparison_condition(Declarations, Variable, Fine, Comparison, in(_, Yes, _)),
        Lowest is lsb(Yes),
        Highest is msb(Yes),
        nth0(Lowest, Owners, State),
        nth0(Highest, Owners, State)
    ->  Inside is Atom + State,
        Entry-Next = inside(Comparison, Inside)-First
    ;   Entry = split(Variable, First, Fine, Owners),
        length(Owners, Count),
        Next is First + Count
    ).

%!  frame_splits(+Frame, -Splits) is det.
%
%   Splits has `[Variable, Owners]` for each split, in the order of their atoms.

frame_splits(Frame, Splits) :-
    findall([Variable, Owners], member(split(Variable, _, _, Owners), Frame), Splits).

%!  comparison_atoms(+Theory, +Frame, +Comparison, -Formula) is semidet.
%
%   Formula is Comparison over the network's atoms. Fails if it needs a cut that Frame lacks.

comparison_atoms(_, Frame, Comparison, Atom) :-
    memberchk(inside(Comparison, Atom), Frame),
    !.
comparison_atoms(Theory, Frame, Comparison, Formula) :-
    comparison(Comparison, Name, _, _),
    variable_number(Theory, Name, Variable),
    (   memberchk(split(Variable, First, Cuts, _), Frame)
    ->  true
    ;   domain_variable(Theory, Variable, variable(_, pieces(Cuts), First, _))
    ),
    theory_declarations(Theory, Declarations),
    comparison_condition(Declarations, Variable, Cuts, Comparison, Condition),
    (   Condition = in(_, Yes, No)
    ->  states_formula(First, Yes, No, Formula)
    ;   Formula = Condition
    ).
