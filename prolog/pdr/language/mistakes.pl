:- module(pdr_mistakes,
          [ mistake/2,                  % +Mistake, +Place
            mistake/1,                  % +Mistake
            placed/2,                   % +Place, :Goal
            mistake_text/3              % +MistakeOrLimit, -Cause, -Hint
          ]).
:- autoload(wording, [wording/3]).

/** <module> Mistakes in the input, as terms

A mistake is thrown as error(pdr_input(Mistake), Place), and a limit as
error(resource_error(pdr_limit(Limit)), Place). Place is at(File, Line),
at(File, Line, Column) or `none`.
*/

:- meta_predicate placed(+, 0).

%!  mistake(+Mistake, +Place) is det.
%!  mistake(+Mistake) is det.
%
%   Always throws. Code that sees terms but not files leaves the place to placed/2.

mistake(Mistake, Place) :-
    throw(error(pdr_input(Mistake), Place)).

mistake(Mistake) :-
    mistake(Mistake, none).

%!  placed(+Place, :Goal) is nondet.
%
%   As Goal, but a mistake or limit that has no place gets Place.

placed(Place, Goal) :-
    catch(Goal, error(Formal, none), place(Formal, Place)).

place(Formal, Place) :-
    (   ( Formal = pdr_input(_) ; Formal = resource_error(pdr_limit(_)) )
    ->  throw(error(Formal, Place))
    ;   throw(error(Formal, _))
    ).

%!  mistake_text(+MistakeOrLimit, -Cause:string, -Hint) is det.
%
%   Hint is a string or `none`.

mistake_text(said(Cause, Hint), Cause, Hint) :-
    !.
mistake_text(Mistake, Cause, Hint) :-
    wording(Mistake, Cause, Hint).
