% Prints Tables 1 and 2 of Lukasiewicz's paper, computed from its definitions.
%
%     pdr prolog examples/paper_tables.pl
%
% Three entries differ from the print. Rows 11 and 12 are rounded there, and under 0-entailment row 9 is
% [0, 0.99], since magpies may be a tiny share of birds.

:- use_module(library(pdr)).
:- initialization(main, main).

% row(Number, Theory, Evidence, Query)
row(1,  birds,           bird,                   legs).
row(2,  birds,           (bird, yellow),         legs).
row(3,  birds,           penguin,                legs).
row(4,  penguins,        bird,                   legs).
row(5,  penguins,        penguin,                legs).
row(6,  penguins,        bird,                   fly).
row(7,  penguins,        penguin,                fly).
row(8,  yellow_penguins, (penguin, yellow),      easy_to_see).
row(9,  magpies,         magpie,                 chirp).
row(10, metal_wings,     (penguin, metal_wings), fly).
row(11, penguins,        (prob(bird, [0.9, 1]), prob(penguin, [0.1, 1])), fly).
row(12, penguins,        (prob(bird, [0.9, 1]), prob(penguin, [0.9, 1])), fly).

main :-
    print_table('Table 1', [zero, one]),
    nl,
    print_table('Table 2', [z, lex, ce]).

print_table(Title, Semantics) :-
    print_line(Title, query, Semantics, evidence),
    forall(row(Number, Name, Evidence, Query),
           (   example_theory(Name, Theory),
               maplist(cell(Theory, Query, Evidence), Semantics, Cells),
               format(atom(Label), '(~d) ~w', [Number, Name]),
               print_line(Label, Query, Cells, Evidence)
           )).

print_line(Label, Query, Cells, Evidence) :-
    format('~w~t~22|~w~t~13+', [Label, Query]),
    forall(member(Cell, Cells), format('~|~w~t~16+', [Cell])),
    format('~W~n', [Evidence, [spacing(next_argument)]]).

example_theory(Name, Theory) :-
    source_file(main, Here),
    absolute_file_name(Name, File, [relative_to(Here), extensions([pl]), access(read)]),
    load_theory(File, Theory).

% An unbound semantics enumerates those that apply, and zero does not apply to uncertain evidence.
cell(Theory, Query, Evidence, Semantics, Cell) :-
    (   tight(Query, Evidence, Interval, [theory(Theory), under(Under), notes(_)]),
        Under == Semantics
    ->  interval_cell(Interval, Cell)
    ;   Cell = undefined
    ).

interval_cell(empty(_), empty).
interval_cell([Lower, Upper], Cell) :-
    format(atom(Cell), '[~3g, ~3g]', [Lower, Upper]).
