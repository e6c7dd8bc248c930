:- module(pdr_repl_edits,
          [ edited/6,                   % +Text, +Name, +Typed, +Hidden, +Options, -Reply
            matching/3,                 % +Theory, +Text, -Ids
            same_rows/3,                % +Theory, +Texts, -Ids
            typed_facts/3,              % +Theory, +First, -Records
            understood_evidence/3,      % +Theory, +Text, -Understood
            case_names/2,               % +Theory, -Names
            declaring_kinds/1           % -Names
          ]).
:- use_module(library(apply), [convlist/3, maplist/3]).
:- use_module(library(lists), [append/3, member/2, same_length/2]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- use_module('../../base/store').
:- use_module('../../theory/theory').
:- use_module('../../language/facts').
:- use_module('../../language/mistakes').
:- use_module('../../language/printer').
:- use_module('../../language/reader').
:- use_module('../../language/declarations').
:- use_module('../../language/kinds').
:- use_module('../../reasons/citation').
:- use_module('../loading').
:- use_module('../python').
:- autoload('../../language/comparisons', [proposition_variable/2]).
:- autoload('../../theory/equivalence', [conditional_keys/3]).

/** <module> Theories that are being edited in the REPL

The REPL keeps a theory as text: that of its file, and then what was typed. So
what it saves is what it has been reasoning with.
*/

%!  edited(+Text, +Name, +Typed, +Hidden, +Options:dict, -Reply) is det.
%
%   Typed pairs the line of Text where a typed clause starts with its number, and Hidden has a
%   [File, Line, FactText] for each fact to leave out. The reply is [uncalled, Number] for a typed helper that no
%   rule calls yet, and otherwise [theory, [Theory|Lack]], where Lack names a row that a network still needs, if any.

edited(Text, Name, Typed, Hidden, Options, Reply) :-
    atom_string(Text, String),
    Source = file(Name, [text(String), root(Options.root), encoding(Options.encoding)]),
    dict_pairs(Numbers, typed, Typed),
    catch(( edited_theory(Source, Name, Numbers, Hidden, Theory, Lack), Reply = [theory, [prolog(Theory)|Lack]] ),
          error(pdr_input(uncalled(Helper, [])), at(Name, Line)),
          (   get_dict(Line, Numbers, Number)
          ->  Reply = [uncalled, Number]
          ;   mistake(uncalled(Helper, []), at(Name, Line))
          )).

edited_theory(Source, Name, Numbers, Hidden, Theory, Lack) :-
    setup_call_cleanup(new_store(Declared), source_facts(Source, Declared, Written), free_store(Declared)),
    convlist(shown(Name, Numbers, Hidden), Written, Facts),
    catch(( source_theory(checked(Facts), Theory), Lack = [] ),
          error(pdr_input(said(Cause, Hint)), Place),
          (   lacks_rows(Cause)
          ->  constraint_theory(Facts, Theory),
              Lack = [Cause]
          ;   mistake(said(Cause, Hint), Place)
          )).

% Rows are typed one at a time. Until they cover every case, they can be listed and retracted, but not asked.
lacks_rows(Cause) :-
    member(Sign, ["there is no row for ", " lacks ", " has no probabilities"]),
    sub_string(Cause, _, _, _, Sign).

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

%!  typed_facts(+Theory, +First, -Records) is det.
%
%   Records are the facts of the typed clauses from number First on.

typed_facts(Theory, First, Records) :-
    findall(Record,
            ( theory_fact(Theory, Id, fact(_, at(typed, Number))), Number >= First, fact_record(Theory, Id, Record) ),
            Records).

%!  understood_evidence(+Theory, +Text, -Understood) is det.

understood_evidence(Theory, Text, Understood) :-
    read_input(Theory, evidence, Text, Belief),
    belief_text(Belief, Understood).

%!  case_names(+Theory, -Names) is det.

case_names(Theory, Names) :-
    theory_declarations(Theory, Declarations),
    declared_names(Declarations, case, Cases),
    maplist(term_text, Cases, Names).

%!  declaring_kinds(-Names) is det.

declaring_kinds(Names) :-
    findall(Name, declaring_kind(Name), Names).

%!  same_rows(+Theory, +Texts, -Ids) is det.
%
%   Ids are the cpt facts that have the head and the condition of a cpt fact among the clauses Texts.

same_rows(Theory, Texts, Ids) :-
    theory_declarations(Theory, Declarations),
    findall(conditional(Psi, Phi),
            (   member(Text, Texts),
                catch(( text_clauses(Text, pattern, [clause(cpt(Row, Bounds), _, _)]),
                        source_facts(terms([cpt(Row, Bounds)]), Declarations, [fact(cpt(prob(Psi, Phi, _, _)), _)])
                      ),
                      error(pdr_input(_), _), fail)
            ),
            Typed),
    findall(Name, ( member(conditional(Psi, _), Typed), head_variable(Psi, Name) ), Names),
    findall(Id-conditional(Psi, Phi),
            ( theory_fact(Theory, Id, fact(cpt(prob(Psi, Phi, _, _)), _)), head_variable(Psi, Name), memberchk(Name, Names) ),
            Rows),
    pairs_keys_values(Rows, Candidates, Written),
    findall(fact(Body, Place), ( theory_fact(Theory, _, fact(Body, Place)), functor(Body, variable, _) ), Variables),
    append(Typed, Written, Conditionals),
    conditional_keys(Variables, Conditionals, Keys),
    same_length(Typed, TypedKeys),
    append(TypedKeys, WrittenKeys, Keys),
    pairs_keys_values(Keyed, Candidates, WrittenKeys),
    findall(Id, ( member(Id-Key, Keyed), memberchk(Key, TypedKeys) ), Ids).

head_variable(not(Head), Name) :-
    head_variable(Head, Name).
head_variable(atom(Proposition), Name) :-
    proposition_variable(Proposition, Name).

%!  matching(+Theory, +Text, -Ids) is det.
%
%   Ids are the facts that Text is another spelling of, or failing that, those of which it gives a part.

matching(Theory, Text, Ids) :-
    (   text_clauses(Text, pattern, [clause(Pattern, _, Place)])
    ->  placed(Place, matching_term(Theory, Pattern, Ids))
    ;   Ids = []
    ).

matching_term(Theory, Pattern, Ids) :-
    theory_declarations(Theory, Declarations),
    (   ground(Pattern),
        is_fact(Pattern),
        \+ ( functor(Pattern, Name, _), declaring_kind(Name) ),
        source_facts(terms([Pattern]), Declarations, [fact(Body, _)]),
        findall(Id, theory_fact(Theory, Id, fact(Body, _)), Ids),
        Ids \== []
    ->  true
    ;   findall(Id, ( theory_fact(Theory, Id, fact(Body, _)), fact_term(Body, Term), \+ \+ part_of(Pattern, Term) ), Ids)
    ).

part_of(Pattern, Term) :-
    Term =.. [Name, First|Others],
    (   append(Given, _, Others),
        Pattern =.. [Name, First|Given]
    ;   \+ declaring_kind(Name),
        Name \== query,
        Pattern = First
    ).
