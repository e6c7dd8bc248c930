:- module(pdr_operators, []).

/** <module> The operator table that theories are read and written with

It is SWI-Prolog's own, less the words that begin declarations, so that `table`
and `public` are ordinary propositions. A program's operators do not reach it.
*/

:- set_module(base(system)).

:- op(0, fx, [ (discontiguous), (dynamic), (initialization), (meta_predicate), (module_transparent), (multifile),
               (public), (table), (thread_initialization), (thread_local), (volatile)
             ]).
:- op(0, fy, (tnot)).
