:- module(pdr_slips,
          [ slip/3,                     % +Slip, -Cause, -Hint
            instead/3                   % ?Names, ?Arity, -Hint
          ]).

/** <module> The words for slips of the keyboard, and for the notation of other languages

Causes and hints are as in pdr_wording.
*/

%!  slip(+Slip, -Cause, -Hint) is semidet.
%
%   Slip is one that pdr_scanner finds, or a syntax error of Prolog's reader.

slip(double_bar, "|| is not part of the language", "write a default with one bar: default(fly | bird, [0.9, 1])").
slip(bare_decimal, "a number starts with its decimal point", "put a zero first: 0.95, not .95").
slip(percent, "% starts a comment, so the rest of the line is lost", "write a probability as 0.95, not 95%").
slip(bounds_after_bracket, "bounds stand after the closing bracket",
     "put them inside, as in default(fly | bird, [0.9, 1]) or prob(fly | bird, [0.9, 1])").
slip(missing_stop, "a full stop is missing", "end every fact and rule with a full stop").
slip(end_of_file, "the text ends inside a fact", "close its brackets and end it with a full stop").
slip(unclosed(Bracket), ["this ", Bracket, " is never closed"], "check that the brackets pair up").
slip(unopened(Bracket), ["this ", Bracket, " closes no bracket of its kind"], "check that the brackets pair up").
slip(capital_functor, "a name before ( starts with a capital", "write it in small letters, as in default(...)").
slip(range_state, "a value starts with a comparison", "write age < 5 for a numeric variable, or quote a state: age = '<5'").
slip(less_or_equal, "<= is not an operator of the language", "write =< for at most, as in age =< 65").
slip(operator_clash, "syntax error: two comparisons or other operators need brackets between them",
     "write a range as (age >= 40, age < 50)").
slip(word(given), "given is a keyword only in the REPL",
     "pass the evidence apart: --given, given= or query(Query, Evidence)").
slip(word(Word), [Word, " is not an operator of the language"], ["write ", Plain]) :-
    instead(Words, _, Plain),
    memberchk(Word, Words).
slip(braces, "braces have no meaning after a name", "use round brackets").
slip(end_of_file_in_quoted(_), "a quote is never closed", "an apostrophe inside a quoted name is doubled: 'it''s'").
slip(end_of_file_in_block_comment, "a /* comment is never closed", "end it with */").
slip(float_overflow, "a number is too large", "a probability lies between 0 and 1").
slip(operator_expected, "syntax error: two items stand side by side with nothing to join them",
     "use a comma for and, ; for or, \\+ for not; quote a name that holds spaces; put no space before a name's (").
slip(character(Char), Cause, Hint) :-
    char_code(Char, Code),
    format(string(Number), "U+~|~`0t~16R~4+", [Code]),
    (   between(0x2018, 0x201F, Code)
    ->  Cause = [Char, " is a typographic quote"],
        Hint = "use the plain quote ' around a name"
    ;   memberchk(Code, [0xAB, 0x27E8, 0x3008, 0xFF08])
    ->  Cause = [Char, " is not a bracket or quote of the language"],
        Hint = "use round brackets, and the plain quote ' around a name"
    ;   symbol(Code, Plain)
    ->  Cause = [Char, " is not part of the language"],
        Hint = ["write ", Plain]
    ;   Cause = ["the character ", Number, " cannot stand here"],
        Hint = "delete it, or put the name that holds it in quotes; it may be invisible"
    ).

symbol(0'!, "\\+ a").
symbol(0'~, "\\+ a").
symbol(0'&, "(a, b)").
symbol(0'#, "% before a comment").
symbol(0x00AC, "\\+ a").
symbol(0x2227, "(a, b)").
symbol(0x2228, "(a ; b)").
symbol(0x2192, "implies(a, b)").
symbol(0x21D2, "implies(a, b)").
symbol(0x2194, "iff(a, b)").
symbol(0x21D4, "iff(a, b)").
symbol(0x2264, "age =< 65").
symbol(0x2265, "age >= 65").
symbol(0x2260, "\\+ name = value").
symbol(0x22A4, "true").
symbol(0x22A5, "false").
symbol(0x2016, "default(a | b)").

%!  instead(?Names, ?Arity, -Hint:string) is nondet.
%
%   Hint is what to write for an operator or word among Names.

instead([neg, not, -, \, ~], 1, "\\+ a").
instead([and, /\, *, ^, &], _, "(a, b)").
instead([or, \/, +], _, "(a ; b)").
instead([xor], _, "exactly_one([a, b])").
instead([->, *->, =>, :-, -->], 2, "implies(a, b) for a formula, b | a for a conditional, or age >= 65").
instead([\=, \==, =\=], 2, "\\+ name = value").
instead([==, =:=, is], 2, "name = value, or iff(a, b)").
instead([-], 2, "a name with a hyphen in quotes, as in 'high-risk', or use an underscore").
instead([<, >, =<, >=], 2, "one comparison at a time, as in (age >= 40, age < 50)").
