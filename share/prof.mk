# prof.mk - rules that analyse profiles rank by rank, for GNU make. See prof-cookbook(7).
#
#	PROFILES = old new
#	include /usr/local/share/prof/prof.mk
#
# Each rank's folder is read by a job of its own into prof-out/NAME/ranks/FOLDER/, and again only
# when it has changed. The results in prof-out/NAME/ are merged from there.

PROF_OUT ?= prof-out
PROF_FLAGS ?=
PROF_KERNEL_KEYS ?= type,core

ifeq ($(strip $(PROFILES)),)
$(error set PROFILES to one or more profile directories)
endif

prof_name = $(notdir $(lastword $(abspath $1)))
prof_quote = '$(subst ','\'',$1)'
prof_names := $(foreach profile,$(PROFILES),$(call prof_name,$(profile)))

ifneq ($(words $(PROFILES)),$(words $(sort $(prof_names))))
$(error the last names in PROFILES must differ: $(prof_names))
endif

# A word KIND:FOLDER for each kind of record that a rank has. A path that make would misread, or a
# failure, gives a word without a colon.
prof_survey = $(shell (cd $1 && prof-export ranks --skip-bad --tsv --no-header -c has,path . || \
	echo failed) | \
	LC_ALL=C awk -F '\t' 'NF != 2 || $$2 ~ /[^-+@.\/_a-zA-Z0-9\200-\377]/ { print "unfit"; next } \
	{ sub(/^\.\//, "", $$2); for (n = split($$1, has, /[^-a-z]+/); n; n--) print has[n] ":" $$2 }')

# $(call prof_folders,NAME,KINDS): the folders that have any of those kinds.
prof_folders = $(sort $(foreach kind,$2,$(patsubst $(kind):%,%,$(filter $(kind):%,$(prof_has.$1)))))
# $(call prof_parts,NAME,KINDS,FILE): that file of each such folder.
prof_parts = $(patsubst %,$(PROF_OUT)/$1/ranks/%/$3,$(call prof_folders,$1,$2))
prof_records = $(call prof_parts,$1,$2,$2.csv)

# The files that a folder is read from, and its directories, whose times tell of a removed file.
# No profiler writes a name that make would take for syntax; such names are dropped, and the second
# wildcard drops the pieces of names with blanks.
prof_syntax := ; : = $$ \# % | ( ) \ [
prof_plain = $(foreach f,$1,$(if $(strip $(foreach c,$(prof_syntax),$(findstring $c,$f))),,$f))
prof_sources = $(wildcard $(call prof_plain,$(wildcard $(foreach level,$1 $1/* $1/PROF_*/*,\
	$(level)/. $(addprefix $(level)/*.,csv json db txt)))))

.PHONY: prof-all prof-force
prof-all:

# A change of these settings redoes the ranks.
prof_settings := $(strip $(PROF_KERNEL_KEYS) $(PROF_FLAGS))
ifneq ($(prof_settings),$(shell cat $(PROF_OUT)/settings 2>/dev/null))
$(PROF_OUT)/settings: prof-force
endif
$(PROF_OUT)/settings:
	@mkdir -p $(@D)
	@printf '%s\n' $(call prof_quote,$(prof_settings)) >$@

# $(call prof_folder_rules,OUTPUT,FOLDER,SOURCES)
define prof_folder_rules
$1/%.csv: $3 $(PROF_OUT)/settings
	@mkdir -p $$(@D)
	prof-export $$* $$(PROF_FLAGS) -o $$@ $2
$1/kernels.sum: $3 $(PROF_OUT)/settings
	@mkdir -p $$(@D)
	prof-kernels --by $$(PROF_KERNEL_KEYS) $$(PROF_FLAGS) -o $$@ $2
$1/api.sum: $3 $(PROF_OUT)/settings
	@mkdir -p $$(@D)
	prof-api $$(PROF_FLAGS) -o $$@ $2
endef

# $(call prof_merge_rule,NAME,RESULT,PARTS,COMMAND). It depends on the directories above the
# folders too, so that a rank which is taken away also leaves the result.
define prof_merge_rule
ifneq ($3,)
prof-all: $(PROF_OUT)/$1/$2
$(PROF_OUT)/$1/$2: $3 $(prof_above.$1)
	$4 -o $$@ $3
endif
endef

# $(call prof_profile_rules,NAME,DIRECTORY)
define prof_profile_rules
prof_has.$1 := $$(call prof_survey,$2)
ifneq ($$(filter unfit,$$(prof_has.$1)),)
$$(error $2: cannot list its ranks, or their paths hold characters that make would misread)
endif
prof_all_folders := $$(sort $$(foreach word,$$(prof_has.$1),$$(lastword $$(subst :, ,$$(word)))))
prof_above.$1 := $$(addprefix $2/,$$(sort ./ $$(dir $$(prof_all_folders))))
$$(foreach folder,$$(prof_all_folders),\
	$$(eval $$(call prof_folder_rules,$(PROF_OUT)/$1/ranks/$$(folder),$2/$$(folder),\
	$$(call prof_sources,$2/$$(folder)))))

prof_merge = $$(eval $$(call prof_merge_rule,$1,$$1,$$2,$$3))
$$(call prof_merge,kernels.csv,$$(call prof_parts,$1,kernels kernel-stats,kernels.sum),\
	prof-kernels --by $$(PROF_KERNEL_KEYS))
$$(call prof_merge,api.csv,$$(call prof_parts,$1,api calls,api.sum),prof-api)
$$(call prof_merge,steps.csv,$$(call prof_records,$1,steps),prof-steps)
$$(call prof_merge,memory.csv,$$(call prof_records,$1,memory),prof-memory)
$$(call prof_merge,comm.csv,$$(call prof_records,$1,comm),prof-comm)
$$(call prof_merge,stragglers.csv,$$(call prof_records,$1,comm),prof-comm stragglers)
$$(call prof_merge,links.csv,$$(call prof_records,$1,links),prof-comm links)

# These two read whole profiles: they must see the steps and the ranks together.
prof_inputs.$1 := $$(prof_above.$1) $(PROF_OUT)/settings \
	$$(foreach folder,$$(prof_all_folders),$$(call prof_sources,$2/$$(folder)))
$(PROF_OUT)/$1/report.html: $$(prof_inputs.$1)
	@mkdir -p $$(@D)
	prof-report $$(PROF_FLAGS) -o $$@ $2
$(PROF_OUT)/$1/diff.csv: $$(prof_inputs.$1) $$(prof_inputs.$(firstword $(prof_names)))
	@mkdir -p $$(@D)
	prof-diff --per-step $$(PROF_FLAGS) -o $$@ $(firstword $(PROFILES)) $2
endef

$(foreach profile,$(PROFILES),\
	$(eval $(call prof_profile_rules,$(call prof_name,$(profile)),$(profile:%/=%))))

$(PROF_OUT)/%/steps.svg: $(PROF_OUT)/%/steps.csv
	prof-plot bars --svg -o $@ $<
$(PROF_OUT)/%/links.svg: $(PROF_OUT)/%/links.csv
	prof-plot heat --svg -o $@ $<
$(PROF_OUT)/%.txt: $(PROF_OUT)/%.csv
	prof-table -o $@ $<
$(PROF_OUT)/%.md: $(PROF_OUT)/%.csv
	prof-table --markdown -o $@ $<
