# prof.mk - rules that analyse profiles rank by rank, for GNU make. See prof-cookbook(7).
#
#	PROFILES = old new
#	include /usr/local/share/prof/prof.mk
#
# Each rank's folder is read by a job of its own into prof-out/NAME/ranks/FOLDER/, and again only
# when it has changed. The results in prof-out/NAME/ are merged from there. A rank that is one
# file, as a GPU's trace is, counts as a folder.
#
# `make prof-gate` fails if the step of a later profile exceeds that of the first by PROF_FAIL_OVER.

PROF_OUT ?= prof-out
PROF_FLAGS ?=
PROF_KERNEL_KEYS ?= type,core
PROF_SCALE ?=
PROF_PREDICT_FLAGS ?=
PROF_FAIL_OVER ?= 5%

ifeq ($(strip $(PROFILES)),)
$(error set PROFILES to one or more profile directories or traces)
endif

prof_name = $(notdir $(lastword $(abspath $1)))
prof_quote = '$(subst ','\'',$1)'
prof_names := $(foreach profile,$(PROFILES),$(call prof_name,$(profile)))

ifneq ($(words $(PROFILES)),$(words $(sort $(prof_names))))
$(error the last names in PROFILES must differ: $(prof_names))
endif

# The flags, with each of these joined to its argument, so that a rule can take or leave it.
prof_empty :=
prof_comma := ,
prof_space := $(prof_empty) $(prof_empty)
prof_flags := $(prof_space)$(strip $(PROF_FLAGS))
prof_join = $(eval prof_flags := \
	$$(subst $$(prof_space)$1$$(prof_space),$$(prof_space)$2=,$$(prof_flags)))
$(foreach flag,--step --time --name --rank --jobs,$(call prof_join,$(flag),$(flag)))
$(call prof_join,-r,--rank)
$(call prof_join,-j,--jobs)
prof_manner := $(filter -q --quiet --strict,$(prof_flags))
prof_by_rank := $(filter --rank=% -r%,$(prof_flags))
prof_by_event := $(filter --step=% --time=%,$(prof_flags))
# What reads a run as a whole chooses only ranks and steps.
prof_whole_flags := $(filter --step=% --jobs=% -j% --skip-bad,$(prof_flags)) \
	$(prof_by_rank) $(prof_manner)
# Records that have no step, time or name are left whole.
prof_unfit.memory := --step=%
prof_unfit.tensors := --step=%
prof_unfit.modules := --step=%
prof_unfit.steps := --time=% --name=%
prof_unfit.links := --time=%
# $(call prof_flags_for,KIND,RANKS): a folder is asked only for those chosen ranks that it has.
prof_flags_for = $(if $(prof_unfit.$1)$(prof_by_rank),\
	$(filter-out $(prof_unfit.$1) $(prof_by_rank),$(prof_flags)),$(PROF_FLAGS))\
	$(if $(strip $2),--rank=$(subst $(prof_space),$(prof_comma),$(strip $2)))

# The directory in which a path is looked at, and its name from there: itself and ".", unless it is
# a file.
prof_home = $(if $(wildcard $1/.),$1,$(patsubst %/,%,$(dir $1)))
prof_leaf = $(if $(wildcard $1/.),.,./$(notdir $1))

# A word KIND:FOLDER for each kind of record that a rank has, and rank.RANK:FOLDER. A path that make
# would misread, or a failure, gives a word without a colon.
prof_survey = $(shell (cd $(prof_home) && prof-export ranks --skip-bad --tsv --no-header \
	-c has,path,rank $(prof_manner) $(prof_by_rank) $(prof_leaf) || echo failed) | \
	LC_ALL=C awk -F '\t' 'NF != 3 || $$2 ~ /[^-+@.\/_a-zA-Z0-9\200-\377]/ { print "unfit"; next } \
	{ sub(/^\.\//, "", $$2); for (n = split($$1, has, /[^-a-z]+/); n; n--) print has[n] ":" $$2 } \
	$$3 != "" { print "rank." $$3 ":" $$2 }')

# $(call prof_folders,NAME,KINDS): the folders that have any of those kinds.
prof_folders = $(sort $(foreach kind,$2,$(patsubst $(kind):%,%,$(filter $(kind):%,$(prof_has.$1)))))
# $(call prof_ranks,NAME,FOLDER): the ranks to ask it for, if not all. A cluster's summary has also
# those that are read from their own folders.
prof_ranks = $(if $(prof_by_rank)$(filter %cluster_analysis_output,$2),\
	$(patsubst rank.%:$2,%,$(filter rank.%:$2,$(prof_has.$1))))
# $(call prof_parts,NAME,KINDS,FILE): that file of each such folder.
prof_parts = $(patsubst %,$(PROF_OUT)/$1/ranks/%/$3,$(call prof_folders,$1,$2))
prof_records = $(call prof_parts,$1,$2,$2.csv)

# Times alone cannot tell what is stale: tar and rsync keep those of an older capture, and a choice
# has none. So a result depends on an empty file that is named after all that it is made from.
prof_sum = $(firstword $(shell $1 | cksum))
# $(call prof_signature,FOLDER,RANKS). The profilers' raw data is not read.
prof_signature = $(call prof_sum,{ echo $(call prof_quote,$(PROF_KERNEL_KEYS) $(PROF_FLAGS) $2); \
	cd $(prof_home) && LC_ALL=C find -L $(prof_leaf) -maxdepth 4 -regextype egrep \
	-regex '.*/(FRAMEWORK|data|sqlite|$(notdir $(PROF_OUT)))' -prune -o \
	-regex '.*\.(csv|json|db|txt)(\.gz|-wal)?' -printf '%p %s %T@ %C@\n' | LC_ALL=C sort; })

# $(call prof_stamp_rule,PREFIX,SIGNATURE)
define prof_stamp_rule
$1.$2:
	@mkdir -p $$(@D) && rm -f $1.* && touch $$@
endef

.PHONY: prof-all prof-gate
prof-all:

# $(call prof_choice,VARIABLE): a stamp that is renewed when the variable changes.
prof_choice_sum = $(call prof_sum,echo $(call prof_quote,$($1)))
prof_choice = $(eval $(call prof_stamp_rule,$(PROF_OUT)/.$1,$(prof_choice_sum)))\
	$(PROF_OUT)/.$1.$(prof_choice_sum)
prof_scale_stamp := $(call prof_choice,PROF_SCALE)
prof_predict_stamp := $(call prof_choice,PROF_PREDICT_FLAGS)
prof_scale_flags = $(foreach rule,$(PROF_SCALE),--scale $(call prof_quote,$(rule)))

prof_later := $(wordlist 2,$(words $(prof_names)),$(prof_names))
prof-gate: $(prof_later:%=prof-gate-%)
	$(if $(prof_later),,$(error prof-gate needs two or more PROFILES, the baseline first))

# $(call prof_folder_rules,OUTPUT,FOLDER,SIGNATURE,RANKS)
define prof_folder_rules
prof_signatures += $3
$(call prof_stamp_rule,$1/.read,$3)
$1/%.csv: $1/.read.$3
	prof-export $$* $$(call prof_flags_for,$$*,$4) -o $$@ $2
$1/kernels.sum: $1/.read.$3
	prof-kernels --by $$(PROF_KERNEL_KEYS) $$(call prof_flags_for,kernels,$4) -o $$@ $2
$1/api.sum: $1/.read.$3
	prof-api $$(call prof_flags_for,api,$4) -o $$@ $2
endef

# $(call prof_miss,RESULT,FOLDERS): a command that says which folders the result lacks, if any.
prof_miss = $(if $2,$(if $(filter-out --strict,$(prof_manner)),:,echo \
	'prof.mk: warning: $1 lacks $(words $2) of the folders, such as $(firstword $2)' >&2) \
	$(if $(filter --strict,$(prof_manner)),&& false))

# $(call prof_merge_rule,NAME,RESULT,KINDS,PART,COMMAND)
define prof_merge_rule
ifneq ($(call prof_folders,$1,$3),)
prof-all: $(PROF_OUT)/$1/$2
$(PROF_OUT)/$1/$2: $(call prof_parts,$1,$3,$4) $(prof_stamp.$1)
	@$(call prof_miss,$2,$(filter-out $(call prof_folders,$1,$3),$(prof_all_folders)))
	$5 $(prof_manner) -o $$@ $(call prof_parts,$1,$3,$4)
else
$(PROF_OUT)/$1/$2: $(prof_stamp.$1)
	@echo 'prof.mk: $$@: no folder has the records for it' >&2; false
endif
endef

# $(call prof_profile_rules,NAME,DIRECTORY)
define prof_profile_rules
prof_has.$1 := $$(call prof_survey,$2)
ifneq ($$(filter unfit,$$(prof_has.$1)),)
$$(error $2: cannot list its ranks$(if $(filter --strict,$(prof_manner)), without a warning), or \
	their paths hold characters that make would misread)
endif
prof_all_folders := $$(sort $$(foreach word,$$(prof_has.$1),$$(lastword $$(subst :, ,$$(word)))))
prof_signatures :=
prof_path = $(call prof_home,$2)/$$1
prof_folder = $$(eval $$(call prof_folder_rules,$(PROF_OUT)/$1/ranks/$$1,$$(prof_path),$$(call \
	prof_signature,$$(prof_path),$$2),$$2))
$$(foreach folder,$$(prof_all_folders),\
	$$(call prof_folder,$$(folder),$$(strip $$(call prof_ranks,$1,$$(folder)))))
prof_signature.$1 := $$(call prof_sum,echo $$(prof_signatures))
prof_stamp.$1 := $(PROF_OUT)/$1/.whole.$$(prof_signature.$1)
$$(eval $$(call prof_stamp_rule,$(PROF_OUT)/$1/.whole,$$(prof_signature.$1)))
prof_baseline := $$(prof_signature.$(firstword $(prof_names)))
$$(eval $$(call prof_stamp_rule,$(PROF_OUT)/$1/.baseline,$$(prof_baseline)))

# Statistics have no steps or times to choose from.
prof_merge = $$(eval $$(call prof_merge_rule,$1,$$1,$$2,$$3,$$4))
$$(call prof_merge,kernels.csv,kernels $(if $(prof_by_event),,kernel-stats),kernels.sum,\
	prof-kernels --by $$(PROF_KERNEL_KEYS))
$$(call prof_merge,api.csv,calls $(if $(prof_by_event),,api),api.sum,prof-api)
$$(call prof_merge,steps.csv,steps,steps.csv,prof-steps)
$$(call prof_merge,memory.csv,memory,memory.csv,prof-memory)
$$(call prof_merge,comm.csv,comm,comm.csv,prof-comm)
$$(call prof_merge,stragglers.csv,comm,comm.csv,prof-comm stragglers)
$$(call prof_merge,links.csv,links,links.csv,prof-comm links)

# These read whole profiles: they must see the steps and the ranks together.
$(PROF_OUT)/$1/report.html: $$(prof_stamp.$1)
	prof-report $$(prof_whole_flags) -o $$@ $2
$(PROF_OUT)/$1/advice.csv: $$(prof_stamp.$1)
	prof-advise $$(prof_whole_flags) -o $$@ $2
$(PROF_OUT)/$1/replay.csv: $$(prof_stamp.$1) $$(prof_scale_stamp)
	prof-replay $$(prof_scale_flags) $$(prof_whole_flags) -o $$@ $2
$(PROF_OUT)/$1/path.csv: $$(prof_stamp.$1)
	prof-replay path $$(prof_whole_flags) -o $$@ $2
$(PROF_OUT)/$1/predict.csv: $$(prof_stamp.$1) $$(prof_predict_stamp)
	prof-predict $$(PROF_PREDICT_FLAGS) $$(prof_whole_flags) -o $$@ $2
$(PROF_OUT)/$1/diff.csv: $$(prof_stamp.$1) $(PROF_OUT)/$1/.baseline.$$(prof_baseline)
	prof-diff --per-step $$(PROF_FLAGS) -o $$@ $(firstword $(PROFILES)) $2
$(PROF_OUT)/$1/overall.csv: $$(prof_stamp.$1) $(PROF_OUT)/$1/.baseline.$$(prof_baseline)
	prof-diff --overall $$(prof_whole_flags) -o $$@ $(firstword $(PROFILES)) $2
.PHONY: prof-gate-$1
prof-gate-$1:
	prof-diff --overall --fail-over $$(PROF_FAIL_OVER) $$(prof_whole_flags) \
		$(firstword $(PROFILES)) $2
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
