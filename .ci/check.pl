/** <module> Static checks of the Prolog source

Loads every file under the given folder and runs check/0. It also holds the layers: a
module may import only from its own folder and those listed before it.
Start it as

    swipl --on-warning=status --on-error=status .ci/check.pl prolog

so that any warning makes the exit status non-zero.
*/
:- module(ci_check, []).

:- use_module(library(check), [check/0]).
:- use_module(library(error), [domain_error/2]).
:- use_module(library(filesex), [directory_member/3]).
:- use_module(library(lists), [append/3, last/2, member/2, nth1/3]).
:- use_module(library(readutil), [read_file_to_terms/3]).

layers([base, language, theory, search, semantics, network, reasons, api]).

:- initialization(main, main).

main :-
    current_prolog_flag(argv, [Folder]),
    findall(File, directory_member(Folder, File, [recursive(true), extensions([pl])]), Files),
    Files \== [],
    forall(member(File, Files), load_files(File, [if(not_loaded), imports([])])),
    check,
    forall(( member(File, Files), upward_import(File, Import) ),
           print_message(error, format("~w imports ~w, from a later layer", [File, Import]))),
    halt.   % halt/0, unlike halt(0), turns the warnings into the exit status

upward_import(File, Import) :-
    layer(File, Own),
    read_file_to_terms(File, Terms, []),
    member((:- Directive), Terms),
    Directive =.. [Name, Import|_],
    memberchk(Name, [use_module, autoload, reexport]),
    absolute_file_name(Import, Path, [relative_to(File), file_type(prolog), access(read), file_errors(fail)]),
    layer(Path, Its),
    Its > Own.

% library(pdr) belongs to the last layer, and a folder that is in none is an error.
layer(File, Number) :-
    atomic_list_concat(Parts, /, File),
    layers(Layers),
    (   append(_, [prolog, pdr, Folder|_], Parts)
    ->  ( nth1(Number, Layers, Folder) -> true ; domain_error(layer, Folder) )
    ;   last(Parts, 'pdr.pl'),
        length(Layers, Number)
    ).
