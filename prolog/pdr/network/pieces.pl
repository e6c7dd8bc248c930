:- module(pdr_pieces,
          [ compared_cuts/3,            % +Declarations, +Propositions, -Cuts
            comparison_condition/5,     % +Declarations, +Variable, +Cuts, +Comparison, -Condition
            piece_owners/3,             % +Coarse, +Fine, -Owners
            piece_names/2               % +Cuts, -Texts
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../language/comparisons').
:- use_module('../language/printer').
:- use_module(conditions).

/** <module> The pieces into which thresholds cut a numeric variable

A cut is `Name >= N` or `Name > N`. Cuts are kept in rising order, and piece K, counted from 0,
is where the first K of them hold.
*/

%!  compared_cuts(+Declarations, +Propositions, -Cuts) is det.
%
%   Cuts are those of the comparisons among Propositions, which are about one variable.

compared_cuts(Declarations, Propositions, Cuts) :-
    findall(atom(Comparison), ( member(Comparison, Propositions), comparison(Comparison, _, _, _) ), Atoms),
    formula_cuts(Declarations, and(Atoms), Pairs),
    ( Pairs = [_-Found] -> Cuts = Found ; Cuts = [] ).

%!  comparison_condition(+Declarations, +Variable, +Cuts, +Comparison, -Condition) is semidet.
%
%   Fails if Comparison needs a cut that Cuts lack.

comparison_condition(Declarations, Variable, Cuts, Comparison, Condition) :-
    comparison_cuts(Declarations, Comparison, Checked),
    condition(Checked, above(Variable, Cuts), Condition).

above(Variable, Cuts, Cut, in(Variable, Yes, No)) :-
    once(nth1(Piece, Cuts, Cut)),
    length(Cuts, Last),
    No is (1 << Piece) - 1,
    Yes is (2 << Last) - 1 - No.

%!  piece_owners(+Coarse, +Fine, -Owners) is det.
%
%   The cuts Fine include Coarse. Owners has, for each fine piece, the coarse one that it lies in.

piece_owners(Coarse, Fine, [0|Owners]) :-
    foldl(owner, Fine, Owners, Coarse-0, _).

owner(Cut, Owner, Coarse0-Below, Coarse-Owner) :-
    (   Coarse0 = [Cut|Coarse]
    ->  Owner is Below + 1
    ;   Coarse-Owner = Coarse0-Below
    ).

%!  piece_names(+Cuts, -Texts) is det.

piece_names([], ["any value"]).
piece_names([Cut|Cuts], Texts) :-
    append([Cut|Cuts], [none], Ends),
    maplist(piece_name, [none, Cut|Cuts], Ends, Texts).

piece_name(From, To, Text) :-
    once(piece_words(From, To, Format, Values)),
    maplist(number_text, Values, Numbers),
    format(string(Text), Format, Numbers).

piece_words(none,     _ >= High, "under ~s",             [High]).
piece_words(none,     _ > High,  "up to ~s",             [High]).
piece_words(_ >= Low, _ > Low,   "~s",                   [Low]).
piece_words(_ >= Low, _ >= High, "~s to under ~s",       [Low, High]).
piece_words(_ >= Low, _ > High,  "~s to ~s",             [Low, High]).
piece_words(_ > Low,  _ >= High, "over ~s and under ~s", [Low, High]).
piece_words(_ > Low,  _ > High,  "over ~s up to ~s",     [Low, High]).
piece_words(_ >= Low, none,      "~s or more",           [Low]).
piece_words(_ > Low,  none,      "over ~s",              [Low]).
