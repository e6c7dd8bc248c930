:- module(pdr_sources,
          [ source_terms/2              % +Source, -Terms
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(mistakes).
:- use_module(module_facts).
:- use_module(numbers).
:- use_module(reader).
:- use_module(syntax, [finite_term/1]).
:- use_module(vocabulary).
:- autoload('../base/bridge', [python/2]).
:- autoload(rules, [generated_terms/2]).

/** <module> The unchecked facts of a file, a text, a list or a module */

%!  source_terms(+Source, -Terms:list(pair)) is det.
%
%   Terms are Fact-Place, in order, with includes read and rules run. Each Fact is ground and has a known form.

source_terms(module(Module), Terms) :-
    !,
    module_terms(Module, Terms).
source_terms(Source, Terms) :-
    source_clauses(Source, Open, Clauses0),
    included(Clauses0, Open, Open, _, Clauses, []),
    (   plain_facts(Clauses, Terms0)
    ->  Terms = Terms0
    ;   generated_terms(Clauses, Terms)
    ).

plain_facts([], []).
plain_facts([clause(Term, _, Place)|Clauses], [Term-Place|Terms]) :-
    is_fact(Term),
    ground(Term),
    plain_facts(Clauses, Terms).

source_clauses(file(Path), [File], Clauses) :-
    atom_string(File, Path),
    python('pdr_lp.formats':facts_text(File), Text),
    text_clauses(Text, File, Clauses).
source_clauses(text(Text, Name), [], Clauses) :-
    atom_string(File, Name),
    text_clauses(Text, File, Clauses).
source_clauses(terms(Terms), [], Clauses) :-
    (   is_list(Terms)
    ->  maplist(handed_clause, Terms, Clauses)
    ;   mistake(not_facts(Terms))
    ).

handed_clause(Term, clause(Exact, [], none)) :-
    finite_term(Term),
    copy_term_nat(Term, Copy),
    rounded_floats(Copy, Exact).

%   included(+Clauses0, +Open, +Read0, -Read, -Clauses, ?Tail)
%
%   Open are the files that we are inside. A file already Read is skipped, since a theory is a set of facts.

included([], _, Read, Read, Tail, Tail).
included([Clause|Clauses0], Open, Read0, Read, Clauses, Tail) :-
    (   Clause = clause(Term, _, Place),
        subsumes_term((:- include(_)), Term)
    ->  Term = (:- include(Name)),
        placed(Place, included_path(Name, Place, Path)),
        (   among(Path, Open)
        ->  mistake(include_cycle(Path), Place)
        ;   among(Path, Read0)
        ->  Read1 = Read0,
            Clauses = Rest
        ;   source_clauses(file(Path), _, Inner),
            included(Inner, [Path|Open], [Path|Read0], Read1, Clauses, Rest)
        )
    ;   Read1 = Read0,
        Clauses = [Clause|Rest]
    ),
    included(Clauses0, Open, Read1, Read, Rest, Tail).

among(Path, Files) :-
    member(File, Files),
    same_file(Path, File),
    !.

included_path(Name, Place, Path) :-
    (   path_text(Name, Relative)
    ->  true
    ;   mistake(not_a_file_name(Name))
    ),
    (   Place = at(File, _),
        \+ is_absolute_file_name(Relative),
        file_directory_name(File, Directory),
        Directory \== '.'
    ->  atomic_list_concat([Directory, Relative], /, Base)
    ;   Base = Relative
    ),
    (   member(Extension, ['', '.pl']),
        atom_concat(Base, Extension, Path),
        catch(exists_file(Path), error(representation_error(_), _), fail)
    ->  true
    ;   mistake(missing_include(Base))
    ).

path_text(Name, Path) :-
    (   ( atom(Name) ; string(Name) )
    ->  \+ sub_atom(Name, _, _, _, '\0\'),
        atom_string(Path, Name)
    ;   nonvar(Name),
        Name = Folder/File,
        maplist(path_text, [Folder, File], Parts),
        atomic_list_concat(Parts, /, Path)
    ).
