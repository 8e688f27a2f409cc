package version

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"errlore/text/ascii"

	"pgregory.net/rapid"
)

func describeVersions(versions []Version) string {
	var parts []string
	for _, v := range versions {
		parts = append(parts, strings.TrimSpace(v.Product+" "+v.Version+" "+string(v.Role)))
	}
	slices.Sort(parts)
	return strings.Join(parts, ", ")
}

func TestVersions(t *testing.T) {
	for text, want := range map[string]string{
		"module load intelmpi/5.0.2 gridkit/2.0":                    "gridkit 2.0, intelmpi 5.0.2",
		"Comm: cat Tainted: G     OE   6.1.0-61 #1":                 "linux 6.1.0-61",
		"Comm: cat Not tainted 5.15.4 #1":                           "linux 5.15.4",
		"MVAPICH2-2.3.7p1":                                          "mvapich2 2.3.7p1",
		"/opt/openmpi-4.0.2rc3-linux-aarch64/lib":                   "openmpi 4.0.2rc3",
		"We have MLNX OFED 2.4-3.1.0 and Open\n> MPI v4.1.":         "mlnx-ofed 2.4-3.1.0, openmpi 4.1",
		"gcc (GCC) 4.8.5 20150623":                                  "gcc 4.8.5",
		"gcc (Debian 12.2.0-14) 12.2.0":                             "gcc 12.2.0",
		"MPICH 4.0rc1 in /sw/mpich-ucx-4.0rc1/lib":                  "mpich 4.0rc1",
		"It works with MPICH 4.0 but only over TCP.":                "mpich 4.0",
		"MPICH Version:      4.2rc2":                                "mpich 4.2rc2",
		"R version 4.2.2 Patched (2022-11-10)\n[1] lme4_1.1-31":     "lme4 1.1-31, r 4.2.2",
		"numpy==1.26.4 on /usr/lib/python3.11/os.py, Python 3.11.7": "numpy 1.26.4, python 3.11.7",
		"spack install hdf5@1.14.3":                                 "hdf5 1.14.3",
		"Frobnicator version 7.2":                                   "frobnicator 7.2",
		" vasp.6.4.2 20Jul23 complex":                               "vasp 6.4.2",
		"Program: gmx mdrun, version 2023.3":                        "gromacs 2023.3",
		"Program PWSCF v.7.2 starts on 3May2024":                    "quantum-espresso 7.2",
		"ImageJ 1.49s on python3.6m":                                "imagej 1.49s, python 3.6m",
		"/opt/MATLAB/R2024a/bin":                                    "matlab R2024a",
		"rpm-python-4.1-1.06 and openslide-python==1.2.0":           "openslide-python 1.2.0, rpm-python 4.1-1.06",
		"Python 3.10.4; only versions >=3.6,<3.10":                  "python 3.10.4",
		"It is fixed in hwloc 2.9.1 and later.":                     "hwloc 2.9.1 fixed",
		"Slurm 20.08.4 and 20.11.9":                                 "slurm 20.08.4, slurm 20.11.9",

		"It fails with Slurm 20.08.4 but works with 20.11.9.":                               "slurm 20.08.4 fails, slurm 20.11.9 works",
		"It crashes with ucx 1.9 and works with ucx 1.10.":                                  "ucx 1.10 works, ucx 1.9 fails",
		"PETSc 3.18.1 does not work here.":                                                  "petsc 3.18.1 fails",
		"No problems with PETSc 3.17.":                                                      "petsc 3.17 works",
		"This bug was fixed in Open MPI 4.1.5.":                                             "openmpi 4.1.5 fixed",
		"That is fixed in 1.13.2.":                                                          "1.13.2 fixed",
		"hwloc 2.9.1 includes the fix.":                                                     "hwloc 2.9.1 fixed",
		"Upgrading to MOFED 2.4-3.1.5 solved it.":                                           "mlnx-ofed 2.4-3.1.5 fixed",
		"I upgraded from gcc 9.1 to 9.4.0, and now it works.":                               "gcc 9.1, gcc 9.4.0 fixed",
		"I upgraded to gcc 9.4.0 but it still fails.":                                       "gcc 9.4.0",
		"It is not fixed in hwloc 2.9.1.":                                                   "hwloc 2.9.1 fails",
		"Was this fixed in hwloc 2.9.1?":                                                    "hwloc 2.9.1",
		"The upcoming hwloc 3.0 has a new parser. We do not see the bug with this version.": "hwloc 3.0 fixed",
		"With hwloc 2.9.1 it no longer crashes.":                                            "hwloc 2.9.1 fixed",
		"hwloc 2.9.1 no longer works.":                                                      "hwloc 2.9.1 fails",
		"Does hwloc 2.9.1 run fine here, and if so with which flags?":                       "hwloc 2.9.1",
		"I wonder how well hwloc 2.9.1 works.":                                              "hwloc 2.9.1",
		"Running under: macOS Big Sur 11.6.3":                                               "macos 11.6.3",
		"I am working on Ubuntu 22.04.":                                                     "ubuntu 22.04",

		"connect to host 10.1.2.3, peer 192.168.0.12 and gateway 11.0.1.223":    "",
		"line 12.5 of a.f90:3.14 took 2.5 s, or 99.9% of 1.5e-3, on 12.03.2024": "",
		"see nightlyReports/3.22/index.html, either version 2.1 or later":       "",
		`"GET /" "Mozilla/5.0 (X11; rv:1.8.1) Gecko/20061208 Firebird/2.0"`:     "",
		"Depends: R (>= 2.15.0), Rcpp (> 0.11.0), Python 3.6-3.9":               "",
		"It requires CMake 3.20, gcc 9.1 or newer and CUDA 11.2+":               "",
		"2   PivQR    5.873   2.872 on x86_64-apple-darwin15.6.0":               "",
		"1 failed in 0.07s": "",
		"build/lib.linux-x86_64-3.6/ /tmp/spack-stage-zlib-1.3-abc -lgio-2.0": "",
		"5273 pat 25 0 250m 5012 R 95.9 26.8; R for macOS 4.0.2":              "",
		"I know 5.10.0 is out, whereas 4.1.0 is old":                          "",
		"see /docs/manuals/8.2.0/ and libfoo.so.1.2.3":                        "",
	} {
		if got := describeVersions(Read(text)); got != want {
			t.Errorf("Versions(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestCompareVersions(t *testing.T) {
	ascending := []string{"0.9.8", "0.9.8p4", "0.9.9", "1.0.2", "1.0.2a", "1.0.2k", "1.9", "1.10.dev0", "1.10a1", "1.10b2", "1.10rc1", "1.10.0rc7",
		"1.10.0rc10", "v1.10", "1.10.1", "2.1", "2.4-3.1.0", "2.4-3.1.5", "20.08.4", "20.11"}
	for i, a := range ascending {
		for j, b := range ascending {
			if got := Compare(a, b); got != cmp.Compare(i, j) {
				t.Errorf("CompareVersions(%s, %s) = %d", a, b, got)
			}
		}
	}
	if Compare("1.10", "1.10.0") != 0 || !Within("4.1.3", "4.1") || Within("4.10", "4.1") {
		t.Error("1.10 must equal 1.10.0, and the series 4.1 hold 4.1.3 but not 4.10")
	}
}

func TestCompareVersionsIsAnOrder(t *testing.T) {
	version := rapid.StringMatching(`[0-2](\.[0-2]){1,2}((rc|a|p)[0-2]|k|-[0-2])?`)
	rapid.Check(t, func(t *rapid.T) {
		v := rapid.SliceOfN(version, 3, 3).Draw(t, "versions")
		slices.SortFunc(v, Compare)
		if Compare(v[0], v[2]) > 0 || Compare(v[0], v[1]) != -Compare(v[1], v[0]) {
			t.Fatalf("not in order: %v", v)
		}
	})
}

func TestVersionAdvice(t *testing.T) {
	for _, c := range [][3]string{
		{"MOFED 2.4-3.1.0", "Fixed in Mellanox OFED_LINUX v2.4-3.1.5.", "you have mlnx-ofed 2.4-3.1.0; fixed in 2.4-3.1.5"},
		{"ucx 1.14", "Fixed in UCX 1.10.", "you have ucx 1.14; the fix in 1.10 is older than your version, so the cause may differ"},
		{"ucx 1.10.0", "Fixed in UCX 1.10.", "you have ucx 1.10.0, which should already hold this fix"},
		{"Open MPI 4.0.2", "Fixed in Open MPI 4.0.6. It is also fixed in 4.1.1.", "you have openmpi 4.0.2; fixed in 4.0.6"},
		{"gridkit/1.13.0", "That is fixed in 1.13.2.", "you have gridkit 1.13.0; fixed in 1.13.2"},
		{"/usr/lib/python3.11/", "Fixed in Python 3.11.4.", "you have python 3.11; fixed in 3.11.4"},
		{"gcc 12.2", "It works with gcc 9.4.", "you have gcc 12.2; reported to work with 9.4"},
		{"gcc 12.2", "It fails with gcc 12.2.", "you have gcc 12.2, the version that fails in this thread"},
		{"gcc 1.9", "Fixed in UCX 1.10.", ""},
	} {
		if got := Advice(Read(c[0]), Read(c[1])); got != c[2] {
			t.Errorf("%q against %q: %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestProduct(t *testing.T) {
	for name, want := range map[string]string{"MOFED": "mlnx-ofed", "Open-MPI": "openmpi", "g++": "gcc", " My Solver_X ": "my-solver-x"} {
		if got := Product(name); got != want || Product(got) != got {
			t.Errorf("Product(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestNoAliasNamesTwoProducts(t *testing.T) {
	for row := range strings.Lines(productTable) {
		if row = ascii.Trim(row); row == "" || row[0] == '#' {
			continue
		}
		for alias := range strings.SplitSeq(row, ",") {
			if got, want := Product(alias), ascii.Before(row, ","); got != want {
				t.Errorf("%q is listed under both %s and %s", alias, want, got)
			}
		}
	}
}
