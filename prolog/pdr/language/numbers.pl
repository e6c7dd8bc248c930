:- module(pdr_numbers,
          [ exact_number/2,             % +Number, -Rational
            amount/2,                   % +Term, -Rational
            amounts/3,                  % +Term, -Lower, -Upper
            literal_value/2,            % +Text, -Rational
            number_text/2               % +Rational, -String
          ]).
:- use_module(limits).
:- use_module(mistakes).

/** <module> Between decimals and rationals, with nothing lost */

:- set_prolog_flag(optimise, true).

%!  exact_number(+Number, -Rational) is det.
%
%   A float stands for its first 15 significant digits, which is all that it keeps of any decimal.

exact_number(Number, Rational) :-
    (   rational(Number)
    ->  Rational = Number
    ;   Number < 1.0e6, Number > -1.0e6,
        Scaled is round(Number * 1.0e9),
        Number =:= Scaled / 1.0e9
    ->  Rational is Scaled rdiv 1_000_000_000
    ;   format(string(Text), "~14e", [Number]),
        literal_value(Text, Rational0)
    ->  Rational = Rational0
    ;   mistake(not_a_number(Number))
    ).

%!  amount(+Term, -Rational) is semidet.
%!  amounts(+Term, -Lower, -Upper) is semidet.
%
%   An amount is a number or a fraction such as `1/3`. Where two are wanted, one alone stands for both.

amount(Term, Amount) :-
    (   number(Term)
    ->  exact_number(Term, Amount)
    ;   Term = Top/Bottom,
        number(Top),
        number(Bottom),
        exact_number(Top, Numerator),
        exact_number(Bottom, Denominator),
        Denominator =\= 0,
        Amount is Numerator rdiv Denominator
    ).

amounts(Term, Lower, Upper) :-
    (   Term = [Low, High]
    ->  amount(Low, Lower),
        amount(High, Upper)
    ;   amount(Term, Lower),
        Upper = Lower
    ).

%!  literal_value(+Text, -Rational) is semidet.
%
%   Text is a plain decimal, such as `12`, `-0.95` or `1.0e-6`.

literal_value(Text, Value) :-
    split_string(Text, "eE", "", [Mantissa|Rest]),
    (   Rest == []
    ->  Exponent = 0
    ;   Rest = [Power],
        signed_digits(Power, Exponent)
    ),
    split_string(Mantissa, ".", "", [Whole|Fractions]),
    (   Fractions == []
    ->  Fraction = ""
    ;   Fractions = [Fraction]
    ),
    string_concat(Whole, Fraction, Digits),
    signed_digits(Digits, Numerator),
    string_length(Fraction, Places),
    Shift is Exponent - Places,
    Zeros is abs(Shift),
    within_limit(digits, Zeros),
    (   Shift >= 0
    ->  Value is Numerator * 10^Zeros
    ;   Value is Numerator rdiv 10^Zeros
    ).

signed_digits(Text, Integer) :-
    split_string(Text, "", "+-", [Digits]),
    split_string(Digits, "", "0123456789", [""]),
    string_length(Digits, Length),
    within_limit(digits, Length),
    atom_number(Text, Integer).

%!  number_text(+Rational, -Text:string) is det.
%
%   Text is a decimal where a finite one is exact, and otherwise a fraction such as `1/3`.

number_text(Number, Text) :-
    rational(Number, Numerator, Denominator),
    (   decimal_places(Denominator, Places)
    ->  Scaled is abs(Numerator) * 10^Places // Denominator,
        Whole is Scaled // 10^Places,
        Fraction is Scaled mod 10^Places,
        ( Number < 0 -> Sign = "-" ; Sign = "" ),
        (   Places =:= 0
        ->  format(string(Text), "~d", [Number])
        ;   format(string(Text), "~w~d.~|~`0t~d~*+", [Sign, Whole, Fraction, Places])
        )
    ;   format(string(Text), "~d/~d", [Numerator, Denominator])
    ).

decimal_places(Denominator, Places) :-
    Twos is lsb(Denominator),
    Odd is Denominator >> Twos,
    Fives is ceiling(msb(Odd) * log(2) / log(5)),
    5^Fives =:= Odd,
    Places is max(Twos, Fives).
