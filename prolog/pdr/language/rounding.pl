:- module(pdr_rounding,
          [ bound_text/3,               % +Side, +Number, -Text
            interval_text/3             % +Lower, +Upper, -Text
          ]).
:- use_module(numbers).

/** <module> Bounds as people read them

An exact bound is rounded outward to six significant digits, so a printed
interval is still entailed. A float is rounded to the nearest.
*/

%!  interval_text(+Lower, +Upper, -Text:string) is det.

interval_text(Lower, Upper, Text) :-
    bound_text(lower, Lower, Low),
    bound_text(upper, Upper, High),
    format(string(Text), "[~s, ~s]", [Low, High]).

%!  bound_text(+Side, +Number, -Text:string) is det.

bound_text(_, Number, Text) :-
    float(Number),
    !,
    format(string(Text), "~6g", [Number]).
bound_text(_, Number, Text) :-
    integer(Number),
    !,
    number_string(Number, Text).
bound_text(Side, Number, Text) :-
    rational(Number, Numerator, Denominator),
    Estimate is max(0, (msb(Denominator) - msb(Numerator) - 1) * 30102 // 100000),
    leading_zeros(Number, Estimate, Zeros),
    Scale is 10^(Zeros + 6),
    (   Side == lower
    ->  Digits is floor(Number * Scale)
    ;   Digits is ceiling(Number * Scale)
    ),
    Rounded is Digits rdiv Scale,
    (   Zeros < 6
    ->  number_text(Rounded, Text)
    ;   Digits =:= 1000000
    ->  format(string(Text), "1.0e-~d", [Zeros])
    ;   Mantissa is Digits rdiv 100000,
        Exponent is Zeros + 1,
        (   integer(Mantissa)
        ->  format(string(Text), "~d.0e-~d", [Mantissa, Exponent])
        ;   number_text(Mantissa, Front),
            format(string(Text), "~se-~d", [Front, Exponent])
        )
    ).

leading_zeros(Number, Zeros0, Zeros) :-
    Next is Zeros0 + 1,
    (   Number * 10^Next >= 1
    ->  Zeros = Zeros0
    ;   leading_zeros(Number, Next, Zeros)
    ).
