package ui

import (
	"html/template"
	"slices"
	"strings"

	"errlore/app"
	"errlore/corpus"
	"errlore/text/version"
	"errlore/ui/safehtml"
)

// fixForm is a resolution as an admin types it.
type fixForm struct {
	Text     string
	Versions []versionField
	// Preview and Understood show the text and the versions as readers would see them.
	Preview    template.HTML
	Understood []versionGroup
}

type versionField struct {
	Name, Label, Value string
}

func newFixForm(text string, versions []version.Version) fixForm {
	form := fixForm{Text: text}
	for _, group := range groupVersions(versions) {
		var names []string
		for _, version := range group.Versions {
			if version.Product != "" {
				names = append(names, versionName(version))
			}
		}
		form.Versions = append(form.Versions, versionField{string(group.Role), group.Label, strings.Join(names, ", ")})
	}
	return form
}

// typedFix reads the posted form. The versions that the problem names say what a bare number is of.
func (v *visit) typedFix(named []version.Version) (form fixForm, versions []version.Version, err error) {
	form = newFixForm(v.field("text"), nil)
	for i := range form.Versions {
		form.Versions[i].Value = v.field(form.Versions[i].Name)
	}
	if versions, err = form.versions(named); err == nil && v.previewing() {
		form.Preview, form.Understood = safehtml.Markdown(clip(app.MaxResolution, form.Text)), groupVersions(versions)
	}
	return form, versions, err
}

func (v *visit) previewing() bool { return v.field("preview") != "" }

func (f fixForm) versions(named []version.Version) (versions []version.Version, err error) {
	for _, field := range f.Versions {
		read, err := version.ReadList(field.Value, version.Role(field.Name))
		if err != nil {
			return nil, corpus.Invalid("%s: %s", field.Label, err)
		}
		versions = append(versions, read...)
	}
	products := productsOf(versions)
	if len(products) == 0 {
		products = productsOf(named)
	}
	for i, bare := range versions {
		if bare.Product != "" {
			continue
		} else if len(products) != 1 {
			return nil, corpus.Invalid("which product is “%s” of? Put its name first, as in “%s %[1]s”", bare.Version, append(products, "openmpi")[0])
		}
		versions[i].Product = products[0]
	}
	return versions, nil
}

func productsOf(versions []version.Version) (products []string) {
	for _, v := range versions {
		if v.Product != "" && !slices.Contains(products, v.Product) {
			products = append(products, v.Product)
		}
	}
	return products
}
