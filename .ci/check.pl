/** <module> Static checks of the Prolog source

Loads every file under the given folder and runs check/0. Start it as

    swipl --on-warning=status --on-error=status .ci/check.pl prolog

so that any warning makes the exit status non-zero.
*/
:- module(ci_check, []).

:- use_module(library(check), [check/0]).
:- use_module(library(filesex), [directory_member/3]).
:- use_module(library(lists), [member/2]).

:- initialization(main, main).

main :-
    current_prolog_flag(argv, [Folder]),
    findall(File, directory_member(Folder, File, [recursive(true), extensions([pl])]), Files),
    Files \== [],
    forall(member(File, Files), load_files(File, [if(not_loaded), imports([])])),
    check,
    halt.   % halt/0, unlike halt(0), turns the warnings into the exit status
