:- module(pdr_operators, [declaration_word/1]).

/** <module> The operator table that theories are read and written with

It is SWI-Prolog's own, less the words that begin declarations, so that `table`
and `public` are ordinary propositions. A program's operators do not reach it.
*/

:- set_module(base(system)).

%!  declaration_word(?Word:string) is nondet.

declaration_word("discontiguous").
declaration_word("dynamic").
declaration_word("initialization").
declaration_word("meta_predicate").
declaration_word("module_transparent").
declaration_word("multifile").
declaration_word("public").
declaration_word("table").
declaration_word("thread_initialization").
declaration_word("thread_local").
declaration_word("tnot").
declaration_word("volatile").

:- forall(( declaration_word(Word), atom_string(Name, Word) ), op(0, fx, pdr_operators:Name)).
