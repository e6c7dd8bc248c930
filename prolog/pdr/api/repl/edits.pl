:- module(pdr_repl_edits, []).
:- use_module(library(apply), [convlist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../../base/store').
:- use_module('../../theory/theory').
:- use_module('../../language/facts').
:- use_module('../../language/mistakes').
:- use_module('../../language/printer').
:- use_module('../../language/reader').
:- use_module('../../language/syntax').
:- use_module('../../language/vocabulary').
:- use_module('../../reasons/citation').
:- autoload('../../network/building', [add_rows/2]).

/** <module> Theories that are being edited in the REPL

The REPL keeps a theory as text: that of its file, and then what was typed. So
what it saves is what it has been reasoning with.
*/

:- multifile pdr_python:handle/3.

%   edited: Typed pairs the line of Text where a typed clause starts with its number, and Hidden has a
%   [File, Line, FactText] for each fact to leave out. The reply is [uncalled, Number] for a typed helper that no
%   rule calls yet, and otherwise [theory, [Theory|Lack]], where Lack names a row that a network still needs, if any.

pdr_python:handle(edited, [Text, Name, Typed, Hidden], Reply) :-
    dict_pairs(Numbers, typed, Typed),
    catch(( edited_theory(Text, Name, Numbers, Hidden, Theory, Lack), Reply = [theory, [prolog(Theory)|Lack]] ),
          error(pdr_input(uncalled(Helper, [])), at(Name, Line)),
          (   get_dict(Line, Numbers, Number)
          ->  Reply = [uncalled, Number]
          ;   mistake(uncalled(Helper, []), at(Name, Line))
          )).
pdr_python:handle(matching, [Theory, Text], Ids) :-
    (   text_clauses(Text, pattern, [clause(Pattern, _, Place)])
    ->  placed(Place, matching(Theory, Pattern, Ids))
    ;   Ids = []
    ).
pdr_python:handle(typed_facts, [Theory, First], Records) :-
    theory_size(Theory, Count),
    findall(Record,
            (   between(1, Count, Id),
                theory_fact(Theory, Id, fact(_, at(typed, Number))),
                Number >= First,
                fact_record(Theory, Id, Record)
            ),
            Records).
pdr_python:handle(understood_evidence, [theory(Store), Text], Understood) :-
    text_term(Text, evidence, Term),
    placed(at(evidence, 1), checked_belief(Term, Store, Belief)),
    belief_text(Belief, Understood).
pdr_python:handle(case_names, [theory(Store)], Names) :-
    findall(Text, ( stored(Store, case(Name), _), term_text(Name, Text) ), Names).

edited_theory(Text, Name, Numbers, Hidden, theory(Store), Lack) :-
    atom_string(Text, String),
    setup_call_cleanup(
        new_store(Declared),
        (   source_facts(text(String, Name), Declared, Written),
            convlist(shown(Name, Numbers, Hidden), Written, Facts),
            (   memberchk(fact(cpt(_), _), Facts)
            ->  network(Facts, Declared, Store, Lack)
            ;   plain(Facts, Declared, Store),
                Lack = []
            )
        ),
        free_store(Declared)).

plain(Facts, Declared, Store) :-
    checked_theory(Facts, theory(Store)),
    declare(Declared, Store).

declare(Declared, Store) :-
    forall(stored(Declared, Key, Value), remembered(Store, Key, Value, true)).

% Rows are typed one at a time. Until they cover every case, they can be listed and retracted, but not asked.
network(Facts, Declared, Store, Lack) :-
    catch(( new_store(Store), declare(Declared, Store), add_rows(Store, Facts), Lack = [] ),
          error(pdr_input(said(Cause, Hint)), Place),
          (   member(Sign, ["there is no row for ", " lacks ", " has no probabilities"]),
              sub_string(Cause, _, _, _, Sign)
          ->  plain(Facts, Declared, Store),
              Lack = [Cause]
          ;   mistake(said(Cause, Hint), Place)
          )).

shown(Name, Numbers, Hidden, fact(Body, at(File0, Line0)), fact(Body, at(File, Line))) :-
    (   File0 == Name,
        get_dict(Line0, Numbers, Number)
    ->  File = typed, Line = Number
    ;   File = File0, Line = Line0
    ),
    \+ (   memberchk([File, Line, _], Hidden),
           fact_text(Body, Text),
           atom_string(Written, Text),
           memberchk([File, Line, Written], Hidden)
       ).

%   Ids are the facts that Pattern is another spelling of, or failing that, those of which it gives a part.

matching(Theory, Pattern, Ids) :-
    Theory = theory(Store),
    (   ground(Pattern),
        is_fact(Pattern),
        \+ ( functor(Pattern, Name, _), memberchk(Name, [variable, case]) ),
        source_facts(terms([Pattern]), Store, [fact(Body, _)]),
        findall(Id, numbered_body(Theory, Id, Body), Ids),
        Ids \== []
    ->  true
    ;   findall(Id, ( numbered_body(Theory, Id, Body), fact_term(Body, Term), \+ \+ part_of(Pattern, Term) ), Ids)
    ).

numbered_body(Theory, Id, Body) :-
    theory_size(Theory, Count),
    between(1, Count, Id),
    theory_fact(Theory, Id, fact(Body, _)).

part_of(Pattern, Term) :-
    Term =.. [Name, First|Others],
    (   append(Given, _, Others),
        Pattern =.. [Name, First|Given]
    ;   member(Name, [strict, default, cpt]),
        Pattern = First
    ).
