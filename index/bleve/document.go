package bleve

import (
	api "github.com/blevesearch/bleve_index_api"

	"errlore/index"
)

// A document has three fields: its id, its terms, and its sketch, stored. Its weight is one more term.
const (
	termsField   = "t"
	idField      = "_id"
	sketchField  = "s"
	weightPrefix = " " // no term of ours holds a space
)

// once is the frequency of every term. Scorch only reads it.
var once = func() *api.TokenFreq {
	var frequency api.TokenFreq
	frequency.SetFrequency(1)
	return &frequency
}()

// document hands scorch terms that are already analysed.
type document struct {
	id     string
	fields [3]field
}

func newDocument(doc *index.Document) *document {
	terms := make(api.TokenFrequencies, len(doc.Terms)+1)
	for _, term := range doc.Terms {
		terms[term] = once
	}
	terms[weightPrefix+string([]byte{doc.Weight})] = once
	return &document{id: doc.ID, fields: [3]field{
		{name: idField, options: api.IndexField | api.StoreField, value: []byte(doc.ID), terms: api.TokenFrequencies{doc.ID: once}},
		{name: termsField, options: api.IndexField, terms: terms},
		{name: sketchField, options: api.StoreField, value: doc.Sketch},
	}}
}

func (d *document) VisitFields(visit api.FieldVisitor) {
	for i := range d.fields {
		visit(&d.fields[i])
	}
}

func (d *document) ID() string                               { return d.id }
func (d *document) Size() int                                { return 0 }
func (d *document) VisitComposite(api.CompositeFieldVisitor) {}
func (d *document) HasComposite() bool                       { return false }
func (d *document) NumPlainTextBytes() uint64                { return 0 }
func (d *document) AddIDField()                              {}
func (d *document) StoredFieldsBytes() uint64                { return 0 }
func (d *document) Indexed() bool                            { return true }

type field struct {
	name    string
	options api.FieldIndexingOptions
	value   []byte
	terms   api.TokenFrequencies
}

func (f *field) Name() string                                   { return f.name }
func (f *field) Value() []byte                                  { return f.value }
func (f *field) ArrayPositions() []uint64                       { return nil }
func (f *field) EncodedFieldType() byte                         { return 't' }
func (f *field) Analyze()                                       {}
func (f *field) Options() api.FieldIndexingOptions              { return f.options }
func (f *field) AnalyzedLength() int                            { return 1 }
func (f *field) AnalyzedTokenFrequencies() api.TokenFrequencies { return f.terms }
func (f *field) NumPlainTextBytes() uint64                      { return 0 }
