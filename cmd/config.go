package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"errlore/app"
	"errlore/app/synced"
	"errlore/text"
)

const configName = "errlore.toml"

// load gives each flag that was not typed its value from ERRLORE_<FLAG>, or else from the config file.
func (g *globals) load(command *cobra.Command) (err error) {
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		variable := "ERRLORE_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		if value := os.Getenv(variable); value != "" && !flag.Changed && flag.Name != "help" && flag.Name != "version" {
			if setErr := command.Flags().Set(flag.Name, value); setErr != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", variable, setErr))
			}
		}
	})
	if err != nil {
		return err
	}
	if err := g.checkCurrentFolder(); err != nil && command.Name() == "serve" {
		return err
	} else if err != nil {
		warn(err)
	}
	return g.readConfig(command)
}

// checkCurrentFolder reports a config file that only lies where errlore was started. Anyone may have put it
// there, so it is not read; but its owner may be counting on it to keep a site private.
func (g *globals) checkCurrentFolder() error {
	found, _ := os.Stat(configName) // one that cannot be seen was never read either
	if found == nil || g.configFile != "" || sameFile(configName, g.ownConfig()) {
		return nil
	}
	return fmt.Errorf("%s in the current folder is not read; name it with --config %[1]s, move it to %s, or run errlore in another folder",
		configName, g.ownConfig())
}

// ownConfig is where the data folder keeps its config file.
func (g *globals) ownConfig() string { return filepath.Join(g.config.Data, configName) }

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// readConfig applies the file that is named, or else the data folder's if it has one.
func (g *globals) readConfig(command *cobra.Command) error {
	path, named := cmp.Or(g.configFile, g.ownConfig()), g.configFile != ""
	data, err := os.ReadFile(path)
	if !named && errors.Is(err, os.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	g.configPath = path
	if err := g.applyConfig(command, text.Clean(text.Decode(data))); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if !named && !sameFile(path, g.ownConfig()) {
		return fmt.Errorf("%s: a data folder's file cannot point to another folder; name the file with --config, or take `data` out of it", path)
	}
	return nil
}

// applyConfig takes a file whose keys are the flags of `serve`, which include the global ones.
func (g *globals) applyConfig(command *cobra.Command, document string) error {
	var settings map[string]toml.Primitive
	meta, err := toml.Decode(document, &settings)
	if err != nil {
		return err
	}
	if err := errors.Join(g.readSources(&meta, settings), g.readTickets(&meta, settings)); err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		if err := setFromConfig(command, key, func(into any) error { return meta.PrimitiveDecode(settings[key], into) }); err != nil {
			return err
		}
	}
	if unknown := meta.Undecoded(); len(unknown) > 0 {
		return fmt.Errorf("there is no setting %q", unknown[0].String())
	}
	return nil
}

func setFromConfig(command *cobra.Command, key string, decode func(into any) error) error {
	name := strings.ReplaceAll(key, "_", "-")
	serve, _, _ := command.Root().Find([]string{"serve"})
	global := command.Root().PersistentFlags().Lookup(name) != nil
	if !global && serve.Flags().Lookup(name) == nil {
		return fmt.Errorf("there is no setting %q; the settings are the flags of `errlore serve`", key)
	}
	var value any
	if err := decode(&value); err != nil {
		return err
	}
	applies := global || command == serve
	if !applies || command.Flags().Changed(name) {
		return nil
	}
	values, isList := value.([]any)
	if !isList {
		values = []any{value}
	}
	for _, one := range values {
		if err := command.Flags().Set(name, fmt.Sprint(one)); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	return nil
}

// takeTables decodes the tables of one name, and takes them out of the settings.
func takeTables[T any](meta *toml.MetaData, settings map[string]toml.Primitive, name string) (tables []T, err error) {
	if found, ok := settings[name]; ok {
		delete(settings, name)
		if err := meta.PrimitiveDecode(found, &tables); err != nil {
			return nil, fmt.Errorf("each %s is a table headed [[%[1]s]]: %w", name, err)
		}
	}
	return tables, nil
}

func (g *globals) readSources(meta *toml.MetaData, settings map[string]toml.Primitive) error {
	sources, err := takeTables[struct {
		synced.Settings
		Kind string `toml:"kind"`
	}](meta, settings, "source")
	g.sources = make([]synced.Settings, len(sources))
	for i := 0; i < len(sources) && err == nil; i++ {
		if dir := sources[i].URL; sources[i].Kind != "" && dir != "" && !synced.IsURL(dir) && !filepath.IsAbs(dir) {
			sources[i].URL = filepath.Join(filepath.Dir(g.configPath), dir)
		}
		g.sources[i], err = sources[i].OfKind(sources[i].Kind)
	}
	return err
}

func (g *globals) readTickets(meta *toml.MetaData, settings map[string]toml.Primitive) (err error) {
	g.tickets, err = takeTables[app.TicketLayout](meta, settings, "tickets")
	for i := range g.tickets {
		if err := g.tickets[i].Check(); err != nil {
			return fmt.Errorf("[[tickets]] number %d: %w", i+1, err)
		}
	}
	return err
}
