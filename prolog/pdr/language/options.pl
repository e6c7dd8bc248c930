:- module(pdr_options,
          [ checked_options/4           % +Written, +Kind, :Check, -Options
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3]).
:- use_module(mistakes).

/** <module> The list of options that ends a fact */

:- meta_predicate checked_options(+, +, 2, -).

%!  checked_options(+Written, +Kind, :Check, -Options:ordset) is det.
%
%   call(Check, Term, Option) succeeds for each Term that is an option of a fact of this Kind.

checked_options(Written, Kind, Check, Options) :-
    (   is_list(Written)
    ->  maplist(checked_option(Kind, Check), Written, Checked)
    ;   mistake(not_options(Kind, Written))
    ),
    sort(Checked, Options),
    (   append(_, [One, Other|_], Options),
        functor(One, Name, _),
        functor(Other, Name, _)
    ->  mistake(option_twice(Name))
    ;   true
    ).

checked_option(Kind, Check, Term, Option) :-
    (   call(Check, Term, Checked)
    ->  Option = Checked
    ;   mistake(not_an_option(Kind, Term))
    ).
