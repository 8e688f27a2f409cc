package ui

import (
	"bytes"
	"html/template"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"strings"

	"errlore/app/auth"
	"errlore/search/wording"
	"errlore/ui/refill"
)

// templates holds each page by name, joined to the layout and the parts that pages share.
type templates map[string]*template.Template

func parseTemplates(functions template.FuncMap) templates {
	shared := template.Must(template.New("").Funcs(functions).ParseFS(files, "templates/shared/*.html"))
	names, _ := fs.Glob(files, "templates/*.html") // fails only for a bad pattern
	pages := templates{}
	for _, name := range names {
		pages[strings.TrimSuffix(path.Base(name), ".html")] = template.Must(template.Must(shared.Clone()).ParseFS(files, name))
	}
	return pages
}

// head describes a page to browsers and search engines.
type head struct {
	Title, Description string
	// Path is the page's canonical path. A page without one asks not to be indexed.
	Path string
}

// page is what a template is given.
type page struct {
	head
	Site *Options
	// Canonical is the absolute address of Path, and Route the pattern that this request matched.
	Canonical, Route string
	// Back is the path that a login or an undo returns to.
	Back string
	User string
	// Reads, Curates and Manages say which links are worth showing.
	Reads, Curates, Manages bool
	Token                   string
	Notice                  string
	// Problems say why a form was refused, and Form holds what was typed into it.
	Problems []string
	Form     url.Values
	Data     any
}

func (v *visit) render(name string, about head, data any) error {
	if v.refused != nil {
		return v.write(v.status(v.refused), name, about, data)
	}
	return v.write(http.StatusOK, name, about, data)
}

func (v *visit) write(status int, name string, about head, data any) (err error) {
	p := page{
		head: about, Site: &v.Options, Route: v.c.FullPath(), User: v.actor.Name, Token: tokenOf(v.secret), Data: data,
		Reads: v.app.MayRead(v.actor) == nil, Curates: v.actor.Can(auth.Curate), Manages: v.actor.Can(auth.Manage),
		Notice: v.takeNotice(), Form: v.c.Request.PostForm,
	}
	if v.c.Request.Method != http.MethodPost && p.Route != "/search" && p.Route != "/setup" && !strings.HasPrefix(p.Route, "/login") {
		p.Back = v.here()
	}
	if about.Path != "" {
		p.Canonical = v.address(about.Path)
	}
	if v.refused != nil {
		for line := range strings.Lines(v.refused.Error()) {
			p.Problems = append(p.Problems, wording.Sentence(line))
		}
	}
	var out bytes.Buffer
	if err := v.pages[name].ExecuteTemplate(&out, "layout", &p); err != nil {
		return err
	}
	content := out.Bytes()
	if v.showsSentForm() {
		if content, err = refill.Page(content, v.router.Link(v.c.Request.URL.Path), without(p.Form, bookkeeping...)); err != nil {
			return err
		}
	}
	v.c.Data(status, "text/html; charset=utf-8", content)
	return nil
}
