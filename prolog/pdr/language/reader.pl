:- module(pdr_reader,
          [ text_term/3,                % +Text, +What, -Term
            text_clauses/3,             % +Text, +File, -Clauses
            theory_clauses/3            % +Text, +File, -Clauses
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(limits).
:- use_module(mistakes).
:- use_module(numbers).
:- use_module(operators).
:- use_module(terms).
:- autoload('../base/bridge', [python/2]).
:- autoload(scanner, [odd_literal/2, safe_to_parse/2, syntax_mistake/5]).

/** <module> From text to terms whose numbers are exact

SWI-Prolog's reader does the parsing. Around it, this module takes each decimal
from the text instead of from the nearest float, and keeps the reader from
what it would run or crash on.
*/

:- set_prolog_flag(optimise, true).

%!  text_term(+Text, +What, -Term) is det.
%
%   Term is the one ground term in Text, whose final full stop is optional.
%   What, such as `query`, stands for the file in the place of a mistake.

text_term(Text, What, Term) :-
    normalize_space(string(Trimmed), Text),
    (   memberchk(Trimmed, ["", "."])
    ->  Clauses = []
    ;   ( sub_string(Text, _, _, _, "%") ; sub_string(Text, _, _, _, "*/") )
    ->  commented_clauses(Text, What, Clauses)
    ;   sub_string(Trimmed, _, 1, 0, ".")
    ->  text_clauses(Text, What, Clauses)
    ;   string_concat(Text, " .", Closed),
        text_clauses(Closed, What, Clauses)
    ),
    (   Clauses = [clause(Term0, Names, Place)]
    ->  placed(Place, all_bound(Term0, Names)),
        Term = Term0
    ;   Clauses = [_, clause(_, _, Place)|_]
    ->  mistake(several_terms(What), Place)
    ;   mistake(nothing_written(What), none)
    ).

% A comment may follow the full stop, or stand where it was left out.
commented_clauses(Text, What, Clauses) :-
    string_concat(Text, "\n.", Closed),
    catch(text_clauses(Text, What, Clauses), error(pdr_input(_), _), text_clauses(Closed, What, Clauses)).

%!  text_clauses(+Text, +File, -Clauses:list) is det.
%!  theory_clauses(+Text, +File, -Clauses:list) is det.
%
%   Clauses has a clause(Term, VariableNames, at(File, Line)) for each term of Text. Those of a theory are
%   made canonical when they are checked, so they are left as Prolog read them if that loses no digit.

text_clauses(Text, File, Clauses) :-
    read_clauses(Text, exact, File, Clauses).

theory_clauses(Text, File, Clauses) :-
    (   \+ surely_safe(Text),
        python('pdr_lp.exact':floats_suffice(Text), @(true))
    ->  read_clauses(Text, floats, File, Clauses)
    ;   read_clauses(Text, exact, File, Clauses)
    ).

read_clauses(Written, Numbers, File, Clauses) :-
    tidied(Written, Text),
    (   surely_safe(Text)
    ->  true
    ;   reading(Text, Scout, scout(Scout, Text, File))
    ),
    reading(Text, In, clauses(In, Text, Numbers, File, Clauses)).

% Text that a program read for itself may still have a byte-order mark, or line ends that would not end a comment.
tidied(Text0, Text) :-
    text_to_string(Text0, Text1),
    ( string_concat("\uFEFF", Text2, Text1) -> true ; Text2 = Text1 ),
    (   sub_string(Text2, _, _, _, "\r")
    ->  foldl(line_ends, ['\r\n', '\r'], Text2, Text)
    ;   Text = Text2
    ).

line_ends(End, Text0, Text) :-
    atomic_list_concat(Lines, End, Text0),
    atomic_list_concat(Lines, '\n', Joined),
    atom_string(Joined, Text).

:- meta_predicate reading(+, -, 0).

reading(Text, In, Goal) :-
    setup_call_cleanup(open_string(Text, In), once(Goal), close(In)).

% Of the brackets and quotes past ASCII, only the guillemet opens within Latin-1.
surely_safe(Text) :-
    string_length(Text, Length),
    limit(nesting, Most),
    Length =< Most,
    atom_string(Atom, Text),
    \+ blob(Atom, ucs_text),
    \+ sub_atom(Atom, _, _, _, '\xAB\').

% read_term/3 recurses in C on brackets, and inside Python an overflow there ends the process. '$raw_read'/2 only
% finds the end of a clause. If it meets a syntax error, read_term/3 will too, and before it parses anything more.
scout(In, Text, File) :-
    limit(clauses, Most),
    between(1, inf, Count),
    stream_property(In, position(Before)),
    (   catch('$raw_read'(In, Clause), error(syntax_error(_), _), fail),
        \+ ( Clause == end_of_file, at_end_of_stream(In) )
    ->  (   Count > Most
        ->  Check = over_limit(clauses)
        ;   \+ surely_safe(Clause),
            Check = safe_to_parse(Clause, Slip)
        ),
        line_count(In, Line),
        placed(at(File, Line), Check),
        Slip \== none,
        syntax_mistake(Slip, _, Text, Before, File)
    ;   !
    ).

clauses(In, Text, Numbers, File, Clauses) :-
    stream_property(In, position(Before)),
    read_options(Numbers, Layout, Start, Names, Quoted, Options),
    catch(read_term(In, Read, [module(pdr_operators)|Options]),
          error(syntax_error(Error), Context),
          declaration(In, Before, Read, Options, syntax_mistake(Error, Context, Text, Before, File))),
    (   Read == end_of_file,
        at_end_of_stream(In)
    ->  Clauses = []
    ;   stream_position_data(line_count, Start, Line),
        Place = at(File, Line),
        (   Quoted \== []
        ->  mistake(syntax(double_bar), Place)
        ;   ( Numbers == floats ; subsumes_term((:- include(_)), Read) )    % a file's name stays as it is written
        ->  Term = Read
        ;   placed(Place, exact(Layout, Read, Text, Term))
        ),
        Clauses = [clause(Term, Names, Place)|Rest],
        clauses(In, Text, Numbers, File, Rest)
    ).

% Unless it is asked to hand quasi-quotations back, the reader runs their parsers.
read_options(floats, _, Start, Names, Quoted, [term_position(Start), variable_names(Names), quasi_quotations(Quoted)]).
read_options(exact, Layout, Start, Names, Quoted, [subterm_positions(Layout)|Options]) :-
    read_options(floats, Layout, Start, Names, Quoted, Options).

:- meta_predicate declaration(+, +, -, +, 0).

% Only in a directive are `table` and `dynamic` operators.
declaration(In, Before, Read, Options, Otherwise) :-
    set_stream_position(In, Before),
    (   catch(read_term(In, Read, [module(system)|Options]), error(syntax_error(_), _), fail),
        subsumes_term((:- _), Read)
    ->  true
    ;   call(Otherwise)
    ).

%   exact(+Layout, +Read, +Text, -Term)
%
%   Term is canonical, as by canonical_term/2, but its decimals have every digit of Text.

exact(From-To, Read, Text, Term) :-
    (   number(Read)
    ->  Length is To - From,
        exact_literal(Read, From, Length, Text, Term)
    ;   composed(Read, Term)
    ).
exact(term_position(_, _, _, _, Layouts), Read, Text, Term) :-
    ordinary_compound(Read, Written, Arguments),
    composed(Written, Name),
    exact_list(Layouts, Arguments, none, Text, Exact),
    compound_name_arguments(Term, Name, Exact).
exact(list_position(_, _, Layouts, Tail), Read, Text, Term) :-
    exact_list(Layouts, Read, Tail, Text, Term).
exact(parentheses_term_position(_, _, Layout), Read, Text, Term) :-
    exact(Layout, Read, Text, Term).
exact(brace_term_position(_, _, Layout), {Read}, Text, {Term}) :-
    exact(Layout, Read, Text, Term).
exact(string_position(_, _), Read, _, Term) :-
    canonical_term(Read, Term).
exact(dict_position(_, _, _, _, _), _, _, _) :-
    mistake(syntax(braces)).

exact_list([], Read, Tail, Text, Term) :-
    (   Tail == none
    ->  Term = []
    ;   exact(Tail, Read, Text, Term)
    ).
exact_list([Layout|Layouts], [Read|Reads], Tail, Text, [Term|Terms]) :-
    exact(Layout, Read, Text, Term),
    exact_list(Layouts, Reads, Tail, Text, Terms).

exact_literal(Read, From, Length, Text, Value) :-
    (   Length =:= 1
    ->  Value = Read
    ;   sub_string(Text, From, Length, _, Literal),
        (   literal_value(Literal, Value0)
        ->  Value = Value0
        ;   odd_literal(Literal, Read),
            Value = Read
        )
    ).
