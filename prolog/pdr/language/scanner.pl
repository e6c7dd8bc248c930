:- module(pdr_scanner,
          [ safe_to_parse/2,            % +Text, -Slip
            odd_literal/2,              % +Literal, +Number
            syntax_mistake/5            % +Error, +Context, +Text, +Start, +File
          ]).
:- use_module(library(apply), [maplist/2]).
:- use_module(library(lists), [append/3, last/2, member/2]).
:- use_module(library(pairs), [pairs_keys/2]).
:- use_module(limits).
:- use_module(mistakes).
:- autoload('../base/bridge', [python/2]).

/** <module> A closer look at text that the reader refused or might misread

"Operator expected" is true of most slips and helps with none. This module
finds the slip itself among the characters outside quotes and comments.
*/

:- set_prolog_flag(optimise, true).

%!  safe_to_parse(+Text, -Slip) is det.
%
%   Refuses a clause that is too long, nests its brackets too deep or has too long a number. Slip is `none`, or names
%   a bracket or quote past ASCII. SWI-Prolog 10 would build a term from that, where the language has none.

safe_to_parse(Text, Slip) :-
    string_length(Text, Length),
    within_limit(clause_length, Length),
    setup_call_cleanup(open_string(Text, In), measure(In, 0, 0, Slip), close(In)).

measure(In, Depth, Digits, Slip) :-
    plain_code(In, Code),
    (   Code == -1
    ->  Slip = none
    ;   digit(Code)
    ->  Longer is Digits + 1,
        within_limit(digits, Longer),
        measure(In, Depth, Longer, Slip)
    ;   brackets(Code, _)
    ->  Deeper is Depth + 1,
        within_limit(nesting, Deeper),
        measure(In, Deeper, 0, Slip)
    ;   brackets(_, Code)
    ->  Shallower is Depth - 1,
        measure(In, Shallower, 0, Slip)
    ;   foreign_opener(Code, Char)
    ->  Slip = character(Char)
    ;   measure(In, Depth, 0, Slip)
    ).

foreign_opener(Code, Char) :-
    Code > 127,
    \+ code_type(Code, prolog_identifier_continue),
    char_code(Char, Code),
    python(unicodedata:category(Char), Category),
    memberchk(Category, ["Ps", "Pi", "Pf"]).

brackets(0'(, 0')).
brackets(0'[, 0']).
brackets(0'{, 0'}).

%   plain_code(+In, -Code)
%
%   The next character. A quoted item or line comment counts as its first character, a block comment as a space.

plain_code(In, Code) :-
    get_code(In, First),
    (   skipped(First, In, Code0)
    ->  Code = Code0
    ;   First >= 0'0, First =< 0'9,
        peek_code(In, 0'\')
    ->  get_code(In, _),
        get_code(In, Quoted),
        ( memberchk(Quoted, `\\'`) -> get_code(In, _) ; true ),
        Code = First
    ;   Code = First
    ).

skipped(0'\', In, 0'\') :- skip_quoted(In, 0'\').
skipped(0'", In, 0'") :- skip_quoted(In, 0'").
skipped(0'`, In, 0'`) :- skip_quoted(In, 0'`).
skipped(0'/, In, 0'\s) :- peek_code(In, 0'*), get_code(In, _), skip_comment(In).
skipped(0'%, In, 0'%) :- skip(In, 0'\n).

skip_quoted(In, Quote) :-
    get_code(In, Code),
    (   ( Code == Quote ; Code == -1 )
    ->  true
    ;   ( Code == 0'\\ -> skip_escape(In) ; true ),
        skip_quoted(In, Quote)
    ).

% A numeric escape, such as \x41\, may end in a backslash that escapes nothing.
skip_escape(In) :-
    get_code(In, Code),
    (   memberchk(Code, `x01234567`)
    ->  skip_escape_digits(In)
    ;   true
    ).

skip_escape_digits(In) :-
    peek_code(In, Code),
    (   memberchk(Code, `0123456789abcdefABCDEF`)
    ->  get_code(In, _),
        skip_escape_digits(In)
    ;   Code == 0'\\
    ->  get_code(In, _)
    ;   true
    ).

skip_comment(In) :-
    skip(In, 0'*),
    peek_code(In, Code),
    (   ( Code == 0'/ ; Code == -1 )
    ->  get_code(In, _)
    ;   skip_comment(In)
    ).

%!  odd_literal(+Literal:string, +Number) is det.
%
%   Literal is not a plain decimal. It is refused unless its writer surely meant Number: Prolog reads the
%   range `5_10` as 510, but `1r3`, `0'a` and `1_000_000` are what they seem.

odd_literal(Literal, Number) :-
    string_length(Literal, Length),
    within_limit(digits, Length),
    split_string(Literal, "r", "", Parts),
    (   float(Number)
    ->  mistake(not_a_number(Number))
    ;   ( sub_string(Literal, 0, _, _, "0'") ; maplist(plain_or_thousands, Parts) )
    ->  true
    ;   mistake(odd_number(Literal, Number))
    ).

plain_or_thousands(Part) :-
    split_string(Part, "_", "", [First|Groups]),
    split_string(First, "", "-0123456789", [""]),
    (   Groups == []
    ->  true
    ;   last(Groups, "000"),
        forall(member(Group, Groups), string_length(Group, 3))
    ).

%!  syntax_mistake(+Error, +Context, +Text, +Start, +File) is det.
%
%   Throws the mistake behind the reader's Error in the clause that follows the stream position Start.

syntax_mistake(Error, Context, Text, Start, File) :-
    setup_call_cleanup(open_string(Text, In),
                       ( set_stream_position(In, Start), clause_marks(In, 100_000, Marks) ),
                       close(In)),
    (   slip(Marks, none, [], Slip, Line-Column)
    ->  mistake(syntax(Slip), at(File, Line, Column))
    ;   nonvar(Context),
        Context = stream(_, Line, Offset, _),
        Line > 0,
        \+ unclosed(Error)
    ->  Column is Offset + 1,
        mistake(syntax(Error), at(File, Line, Column))
    ;   member(Code-(Line-_), Marks),
        \+ blank(Code)
    ->  mistake(syntax(Error), at(File, Line))
    ;   stream_position_data(line_count, Start, Line),
        mistake(syntax(Error), at(File, Line))
    ).

unclosed(end_of_file).
unclosed(end_of_file_in_quoted(_)).

%   clause_marks(+In, +Most, -Marks)
%
%   Marks are Code-(Line-Column), up to the full stop, which is given as `stop`, or the end, which is `end`.

clause_marks(In, Most, [Mark-(Line-Column)|Marks]) :-
    line_count(In, Line),
    line_position(In, Offset),
    Column is Offset + 1,
    plain_code(In, Code),
    (   Code == -1
    ->  Mark = end, Marks = []
    ;   Code == 0'.,
        peek_code(In, Next),
        ( Next == -1 ; blank(Next) )
    ->  Mark = stop, Marks = []
    ;   Most =:= 0
    ->  Mark = Code, Marks = []
    ;   Mark = Code,
        Left is Most - 1,
        clause_marks(In, Left, Marks)
    ).

blank(Code) :-
    integer(Code),
    ( Code == 0'% -> true ; code_type(Code, space) ).

%   slip(+Marks, +Previous, +Open, -Slip, -Position) is semidet.
%
%   The first slip in Marks. Previous is the mark before them, and Open the brackets still to close.

slip([Mark|Marks], Previous, Open, Slip, Position) :-
    (   slip_here(Mark, Marks, Previous, Open, Slip0, Position0)
    ->  Slip = Slip0,
        Position = Position0
    ;   Mark = Code-_,
        (   brackets(Code, _) -> Open1 = [Mark|Open]
        ;   brackets(_, Code) -> Open = [_|Open1]
        ;   Open1 = Open
        ),
        slip(Marks, Mark, Open1, Slip, Position)
    ).

slip_here(0'|-At, [0'|-_|_], _, _, double_bar, At).
slip_here(0'.-At, [Next-_|_], Previous, _, bare_decimal, At) :-
    digit(Next),
    \+ ( Previous = Code-_, digit(Code) ).
slip_here(0'%-At, _, Code-_, [_|_], percent, At) :-
    digit(Code).
slip_here(0'[-At, _, 0')-_, _, bounds_after_bracket, At).
slip_here(Code-At, Marks, Previous, _, word(Word), At) :-
    foreign_word([Code|Rest], Word),
    \+ in_word(Previous),
    pairs_keys(Ahead, Rest),
    append(Ahead, _, Marks).
slip_here(0'<-At, [0'=-_|_], _, _, less_or_equal, At).
slip_here(0'=-_, [0'\s-_|Marks], _, _, range_state, At) :-
    next_word(Marks, Code-At),
    memberchk(Code, `<>`).
slip_here(0'!-At, [Next-_|_], _, _, character(!), At) :-
    integer(Next),
    ( code_type(Next, csymf) ; Next == 0'( ).
slip_here(Code-At, Marks, Previous, _, capital_functor, At) :-
    integer(Code),
    code_type(Code, upper),
    \+ in_word(Previous),
    once(( member(After, Marks), \+ in_word(After) )),
    After = 0'(-_.
slip_here(Code-At, _, _, _, character(Char), At) :-
    integer(Code),
    (   Code > 127
    ->  \+ code_type(Code, csym),
        \+ code_type(Code, space),
        Code \== 0xA0
    ;   memberchk(Code, `~&#`)
    ->  true
    ;   code_type(Code, cntrl),
        \+ code_type(Code, space)
    ),
    char_code(Char, Code).
slip_here(Code-At, Marks, _, Open, Slip, At) :-
    brackets(Opener, Code),
    (   Open = [Opener-_|Outer]
    ->  Outer == [],
        At = Line-_,
        next_word(Marks, Next-(Later-_)),
        ( Next == end ; integer(Next), Later > Line, code_type(Next, csymf) ),
        Slip = missing_stop
    ;   char_code(Char, Code),
        Slip = unopened(Char)
    ).
slip_here(stop-_, _, _, [Code-At|_], unclosed(Char), At) :-
    char_code(Char, Code).

foreign_word(`not `, not).
foreign_word(`and `, and).
foreign_word(`or `, or).
foreign_word(`given `, given).

in_word(Code-_) :-
    integer(Code),
    code_type(Code, csym).

next_word(Marks, Code-At) :-
    member(Code-At, Marks),
    \+ blank(Code),
    !.

digit(Code) :-
    integer(Code),
    Code >= 0'0, Code =< 0'9.
