:- module(pdr_rounding,
          [ bound_text/3,               % +Side, +Number, -Text
            interval_text/3             % +Lower, +Upper, -Text
          ]).
:- use_module('../base/bridge').

/** <module> Bounds as people read them, by the rule of `pdr_lp/rounding.py` */

%!  interval_text(+Lower, +Upper, -Text:string) is det.

interval_text(Lower, Upper, Text) :-
    python('pdr_lp.rounding':bound_texts(Lower, Upper), Low-High),
    format(string(Text), "[~s, ~s]", [Low, High]).

%!  bound_text(+Side, +Number, -Text:string) is det.

bound_text(Side, Number, Text) :-
    python('pdr_lp.rounding':bound_text(Side, Number), Text).
