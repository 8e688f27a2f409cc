// Package platform tells which operating system a text is about.
package platform

import (
	"maps"
	"slices"
	"strings"

	"errlore/text/ascii"
	"errlore/text/words"
)

// Platform is an operating system, as users call it. It is empty when not known.
type Platform string

// The platforms.
const (
	Linux   Platform = "Linux"
	MacOS   Platform = "macOS"
	Windows Platform = "Windows"
)

// signs holds, for each platform, words that belong to it alone and parts of its paths.
var signs = []struct {
	platform Platform
	words    string
	paths    []string
}{
	{
		Linux, "linux ubuntu debian centos rhel fedora redhat suse opensuse gentoo yum dnf dpkg apt ldconfig ld_library_path systemctl selinux glibc",
		[]string{"/home/", "/usr/lib64/", "/usr/bin/ld", ".so."},
	},
	{
		MacOS, "mac macos macosx osx darwin xcode homebrew brew macports fink mactex xquartz dylib dyld dyld_library_path otool macbook",
		[]string{"/Users/", "/Library/", "/Applications/", "OS X"},
	},
	{
		Windows, "windows win32 win64 win10 mingw mingw32 mingw64 msvc msbuild cygwin rtools miktex powershell appdata exe vcpkg",
		[]string{`C:\`, `c:\`, `D:\`, "C:/", "c:/", "D:/", "Program Files", "Visual Studio", ".dll"},
	},
}

var byWord = func() map[string]int {
	table := map[string]int{}
	for i, sign := range signs {
		for word := range strings.FieldsSeq(sign.words) {
			table[word], table[strings.ToUpper(word)], table[strings.ToUpper(word[:1])+word[1:]] = i, i, i
		}
	}
	for _, spelling := range strings.Fields("macOS MacOS MacOSX XCode MacPorts MacTeX XQuartz MacBook CentOS RedHat MinGW MiKTeX PowerShell AppData") {
		table[spelling] = table[strings.ToLower(spelling)]
	}
	delete(table, "windows") // those of a screen
	delete(table, "MAC")     // an address
	return table
}()

// telling turns the other words away faster than byWord does.
var telling = ascii.WordsOf(slices.Collect(maps.Keys(byWord))...)

// readSize is how much of a text is enough to tell.
const readSize = 4 << 10

// Of returns the platform that most signs in a text point to, or "" if they disagree or there are none.
func Of(text string) Platform {
	text = text[:min(len(text), readSize)]
	var counts [3]int
	for token := range words.Scan(text) {
		if telling.Has(token.Text) {
			counts[byWord[token.Text]]++
		}
	}
	for i, sign := range signs {
		for _, path := range sign.paths {
			counts[i] += strings.Count(text, path)
		}
	}
	counts[1] -= strings.Count(text, ":/Users/") // on a drive, it is Windows
	all := counts[0] + counts[1] + counts[2]
	for i, count := range counts {
		if 4*count > 3*all {
			return signs[i].platform
		}
	}
	return ""
}

// Differs reports whether two platforms are known to be different.
func (p Platform) Differs(other Platform) bool { return p != "" && other != "" && p != other }
