:- module(pdr_theories,
          [ load/4,                     % +Path, +Root, +Encoding, -Handle
            parse/5,                    % +Text, +Name, +Root, +Encoding, -Handle
            free/2,                     % +Theory, -Nothing
            facts/2,                    % +Theory, -Records
            kind_counts/2,              % +Theory, -Counts
            queries/2,                  % +Theory, -Replies
            propositions/2,             % +Theory, -Texts
            semantics/2,                % +Theory, -Names
            pack/2,                     % +Theory, -Text
            unpack/2                    % +Text, -Handle
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../language/printer').
:- use_module('../reasons/citation').
:- use_module('../semantics/semantics').
:- use_module('../theory/theory').
:- use_module(loading).

/** <module> Python's requests to make a theory, look at it and free it */

%!  load(+Path, +Root, +Encoding, -Handle) is det.
%!  parse(+Text, +Name, +Root, +Encoding, -Handle) is det.
%!  free(+Theory, -Nothing) is det.

load(Path, Root, Encoding, prolog(Theory)) :-
    source_theory(file(Path, [root(Root), encoding(Encoding)]), Theory).

parse(Text, Name, Root, Encoding, prolog(Theory)) :-
    atom_string(Text, String),
    source_theory(text(String, Name, [root(Root), encoding(Encoding)]), Theory).

free(Theory, @(none)) :-
    free_theory(Theory).

%!  facts(+Theory, -Records) is det.
%!  kind_counts(+Theory, -Counts:dict) is det.
%!  queries(+Theory, -Replies) is det.
%!  propositions(+Theory, -Texts) is det.
%!  semantics(+Theory, -Names) is det.

facts(Theory, Records) :-
    findall(Record, ( theory_fact(Theory, Id, _), fact_record(Theory, Id, Record) ), Records).

kind_counts(Theory, Counts) :-
    findall(Kind, ( theory_fact(Theory, _, fact(Body, _)), functor(Body, Kind, _) ), Kinds),
    msort(Kinds, Sorted),
    clumped(Sorted, Pairs),
    dict_pairs(Counts, py, Pairs).

queries(Theory, Replies) :-
    theory_queries(Theory, Facts),
    maplist(query_reply, Facts, Replies).

query_reply(fact(query(Question, Given, Under), Place), [Query, Evidence, Under, Where]) :-
    question_text(Question, Query),
    belief_text(Given, Evidence),
    Place =.. [_|Where].

propositions(Theory, Texts) :-
    theory_propositions(Theory, Propositions),
    maplist(term_text, Propositions, Texts).

semantics(Theory, Names) :-
    theory_semantics(Theory, Names).

%!  pack(+Theory, -Text) is det.
%!  unpack(+Text, -Handle) is det.
%
%   Text is what a pickle holds: the checked facts with their places. So the receiver needs no file, runs no
%   rule, and cites the same lines. Stored pickles must keep opening, so checked terms may be added but not changed.

pack(Theory, Text) :-
    theory_facts(Theory, Facts),
    format(string(Text), "~W", [Facts, [quoted(true), ignore_ops(true), module(system)]]).

unpack(Text, prolog(Theory)) :-
    term_string(Facts, Text, [module(system), double_quotes(string)]),
    source_theory(checked(Facts), Theory).
