package tiled

import (
	"errors"
	"path"
	"strings"
)

// Files that are easily taken for a map.
var (
	errLDtk = errors.New(`this is an LDtk project or level, not a Tiled map: ` +
		`have LDtk save Tiled (TMX) files too, in the project's settings, and load one of those`)
	errWorld   = errors.New("this is a Tiled world, which only says where its maps lie: load each of the maps that it lists")
	errProject = errors.New("this is a Tiled project, not a map: load one of its .tmx or .tmj files")
	errPart    = errors.New("this is a Tiled tileset or template, not a map: load a .tmx or .tmj file that uses it")
)

// Foreign says what a file is, if its name is that of a map editor's file other than a map.
func Foreign(name string) error {
	switch strings.ToLower(path.Ext(name)) {
	case ".ldtk", ".ldtkl":
		return errLDtk
	case ".world":
		return errWorld
	case ".tiled-project", ".tiled-session":
		return errProject
	case ".tsx", ".tsj", ".tx", ".tj":
		return errPart
	}
	return nil
}

// recognise is like [Foreign] for the content of a file, since any of them may be named .json.
func recognise(root *node) error {
	switch {
	case root.name != "" || root.has("tilewidth"):
		return nil
	case root.has("__header__"), root.has("jsonVersion"), root.has("layerInstances"),
		root.has("uniqueIdentifer"): // as LDtk's simple export spells it
		return errLDtk
	case root.value("type") == "world", root.has("maps"), root.has("patterns"):
		return errWorld
	}
	return nil
}
