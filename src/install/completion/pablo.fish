# Completion of pablo for fish. marker: pablo-completion
function __pablo_complete
    set -l words (commandline -opc)
    set -e words[1]
    set -l current (commandline -ct)
    set -l candidates (pablo internal:complete -- $words "$current" 2>/dev/null)
    if test "$candidates[1]" = :files
        __fish_complete_path (string replace -r -- '^--[^=]*=' '' "$current")
    else
        string join \n -- $candidates
    end
end

complete -c pablo -f -a '(__pablo_complete)'
