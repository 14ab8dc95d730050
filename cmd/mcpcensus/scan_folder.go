package main

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// workingCopy is a folder without the dependencies installed in it, which are not the server's and often
// outnumber its files a hundred to one. They are only left out of listings, and only off the way to scope.
type workingCopy struct {
	fs.FS
	scope string
}

var virtualEnvFolders = []string{"bin", "scripts", "lib", "lib64"}

func (w workingCopy) Stat(name string) (fs.FileInfo, error) { return fs.Stat(w.FS, name) }

func (w workingCopy) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(w.FS, name)
	isVirtualEnv := slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == "pyvenv.cfg" })
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		installed := entry.Name() == "node_modules" || isVirtualEnv && slices.Contains(virtualEnvFolders, strings.ToLower(entry.Name()))
		return installed && !strings.HasPrefix(w.scope+"/", path.Join(name, entry.Name())+"/")
	}), err
}
