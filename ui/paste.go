package ui

import (
	"cmp"
	"errors"
	"io"
	"mime/multipart"
	"net/url"
	"strings"

	"errlore/app"
	"errlore/search"
	"errlore/search/filter"
	"errlore/text"
)

const resultsPerPage = 10

// reducedField is added to a search whose log was reduced, and stays with it while it is held for a login.
const reducedField = "reduced"

// searchForm is a search as it was sent, and as the page sends it again to filter or to turn a page.
type searchForm struct {
	Paste string
	filter.Text
	Exact bool
	Page  int
	// Reduced says that Paste holds only the telling lines of what was sent.
	Reduced bool
}

func readSearchForm(paste string, values url.Values) searchForm {
	reduced := values.Has(reducedField)
	// The search button starts afresh; the filters belong to the paste that was there before.
	if values.Has("fresh") {
		values = nil
	}
	get := func(name string) string { return strings.TrimSpace(text.Clean(values.Get(name))) }
	return searchForm{
		Paste: text.Clean(paste), Exact: values.Has("exact"), Page: pageNumber(get("page")), Reduced: reduced,
		Text: filter.Text{
			Sources: values["source"], Statuses: values["status"], After: get("after"), Before: get("before"),
			Product: get("product"), Version: get("version"),
		},
	}
}

// Refined reports whether one of the filters that are folded away is set.
func (f searchForm) Refined() bool { return f.After+f.Before+f.Product+f.Version != "" || f.Exact }

// Filtered reports whether any filter is set.
func (f searchForm) Filtered() bool { return f.Refined() || len(f.Sources)+len(f.Statuses) > 0 }

func (f searchForm) query() (search.Query, error) {
	filter, err := f.Parse()
	return search.Query{Text: f.Paste, Exact: f.Exact, Filter: filter, Choices: true, Highlight: true, Offset: (f.Page - 1) * resultsPerPage, Limit: resultsPerPage}, err
}

// readSearch reads a posted search into the request's form. Its query is then the text of the uploaded file if
// there is one, else of the box, and fits in a paste. So a page that holds the form holds the file too.
func (v *visit) readSearch() (err error) {
	request, overLimit := v.c.Request, v.app.CountSearch(&v.actor)
	if parts, notMultipart := request.MultipartReader(); notMultipart == nil {
		request.PostForm, err = readParts(parts, overLimit == nil)
	} else if err = v.readForm(maxPasteForm); err == nil && overLimit == nil {
		err = setQuery(request.PostForm, "the paste", strings.NewReader(request.PostForm.Get("query")))
	}
	return cmp.Or(overLimit, err)
}

// readParts reduces a long log as it arrives, so that it is never held whole. Unless that work is allowed,
// it passes over a file, and takes the box as it is.
func readParts(parts *multipart.Reader, allowed bool) (url.Values, error) {
	const maxParts, maxField = 500, 1 << 10
	form, hasFile := url.Values{}, false
	for range maxParts {
		part, err := parts.NextPart()
		switch {
		case errors.Is(err, io.EOF):
			return form, nil
		case err != nil:
			return form, errUnreadable
		case part.FormName() != "query" && part.FileName() == "":
			form.Add(part.FormName(), readUpTo(part, maxField))
		case allowed && !hasFile:
			hasFile = part.FileName() != ""
			err = setQuery(form, cmp.Or(part.FileName(), "the paste"), part)
		case !allowed && part.FileName() == "":
			form.Set("query", readUpTo(part, app.MaxPaste+1))
		}
		if err != nil {
			return form, err
		}
	}
	return form, errUnreadable
}

func readUpTo(part *multipart.Part, limit int64) string {
	value, _ := io.ReadAll(io.LimitReader(part, limit)) // the next part reports a broken body
	return string(value)
}

func setQuery(form url.Values, name string, log io.Reader) error {
	paste, reduced, err := app.ReadUpload(name, log)
	if err != nil {
		return err
	}
	if form.Set("query", paste); reduced {
		form.Set(reducedField, "1")
	}
	return nil
}
