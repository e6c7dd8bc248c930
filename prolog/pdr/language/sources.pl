:- module(pdr_sources,
          [ source_terms/2,             % +Source, -Terms
            source_option/4             % +Name, +Options, +Default, -Value
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(kinds).
:- use_module(mistakes).
:- use_module(module_facts).
:- use_module(reader).
:- use_module(terms).
:- autoload('../base/bridge', [python/2]).
:- autoload(rules, [generated_terms/2]).

/** <module> The unchecked facts of a file, a text, a list or a module

Python handles every path, since Prolog cannot name a file that its locale has no bytes for.
*/

%!  source_terms(+Source, -Terms:list(pair)) is det.
%
%   Terms are Fact-Place, in order, with includes read and rules run. Each Fact is ground and has a known form.
%   Source is file(Path, Options), text(Text, Name, Options), terms(Clauses) or module(Module). Options are
%
%     - root(Folder), below which includes must lie. It is a file's own folder, and a text has none, unless given.
%     - encoding(Name), for files whose encoding would be guessed.
%     - text(Text), which stands for what the file holds.

source_terms(module(Module), Terms) :-
    !,
    module_terms(Module, Terms).
source_terms(Source, Terms) :-
    source_clauses(Source, Inside, Written),
    included(Written, Inside, [], _, Clauses, []),
    (   plain_facts(Clauses, Plain)
    ->  Terms = Plain
    ;   generated_terms(Clauses, Terms)
    ).

plain_facts([], []).
plain_facts([clause(Term, _, Place)|Clauses], [Term-Place|Terms]) :-
    is_fact(Term),
    ground(Term),
    plain_facts(Clauses, Terms).

%   source_clauses(+Source, -Inside, -Clauses)
%
%   Inside is inside(Folder, Open, Options): where relative names start, and the real paths of the files being read.

source_clauses(file(Path, Options), inside(Folder, [Real], [root(Root)|Options]), Clauses) :-
    atom_string(File, Path),
    (   memberchk(text(Text), Options)
    ->  true
    ;   source_option(encoding, Options, @(none), Encoding),
        python('pdr_lp.formats':facts_text(File, Encoding), Text)
    ),
    python('os.path':dirname(File), Folder),
    python('pdr_lp.includes':real_path(File), Real),
    source_option(root, Options, Folder, Root),
    theory_clauses(Text, File, Clauses).
source_clauses(text(Text, Name, Options), inside(Folder, [], Options), Clauses) :-
    atom_string(File, Name),
    python('os.path':dirname(File), Named),
    ( Named == "" -> source_option(root, Options, "", Folder) ; Folder = Named ),
    theory_clauses(Text, File, Clauses).
source_clauses(terms(Terms), inside("", [], []), Clauses) :-
    (   is_list(Terms)
    ->  maplist(handed_clause, Terms, Clauses)
    ;   mistake(not_facts(Terms))
    ).

%!  source_option(+Name, +Options, +Default, -Value) is det.
%
%   Value is a string. Python's None counts as no option.

source_option(Name, Options, Default, Value) :-
    Option =.. [Name, Given],
    (   memberchk(Option, Options),
        Given \== @(none)
    ->  atom_string(Given, Value)
    ;   Value = Default
    ).

handed_clause(Term, clause(Copy, [], none)) :-
    finite_term(Term),
    copy_term_nat(Term, Copy).

%   included(+Written, +Inside, +Read0, -Read, -Clauses, ?Tail)
%
%   A file that is already Read is skipped, since a theory is a set of facts.

included([], _, Read, Read, Tail, Tail).
included([Clause|Written], Inside, Read0, Read, Clauses, Tail) :-
    (   Clause = clause(Term, _, Place),
        nonvar(Term),
        Term = (:- Directive),
        nonvar(Directive),
        Directive = include(Name)
    ->  placed(Place, include_file(Name, Inside, Read0, Read1, Clauses, Rest))
    ;   Read1 = Read0,
        Clauses = [Clause|Rest]
    ),
    included(Written, Inside, Read1, Read, Rest, Tail).

include_file(Name, inside(Folder, Open, Options), Read0, Read, Clauses, Tail) :-
    (   path_text(Name, Relative)
    ->  source_option(root, Options, @(none), Root),
        python('pdr_lp.includes':included(Relative, Folder, Root), [Path, Real])
    ;   mistake(not_a_file_name(Name))
    ),
    (   memberchk(Real, Open)
    ->  mistake(include_cycle(Path))
    ;   memberchk(Real, Read0)
    ->  Read = Read0,
        Clauses = Tail
    ;   source_option(encoding, Options, @(none), Encoding),
        source_clauses(file(Path, [encoding(Encoding)]), inside(Own, _, _), Written),
        included(Written, inside(Own, [Real|Open], Options), [Real|Read0], Read, Clauses, Tail)
    ).

path_text(Name, Path) :-
    (   ( atom(Name) ; string(Name) )
    ->  atom_string(Name, Path)
    ;   nonvar(Name),
        Name = Folder/File,
        maplist(path_text, [Folder, File], Parts),
        atomic_list_concat(Parts, /, Joined),
        atom_string(Joined, Path)
    ).
