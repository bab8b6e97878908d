// The keys of a result file. Each table describes the struct that it names.
#include "result/result.h"
#include "result/schema.h"

// These describe the element of a list.
static const struct vb_field a_number = {.type = VB_FIELD_NUMBER, .size = sizeof(double)};
static const struct vb_field named_values = {.type = VB_FIELD_VALUES, .size = sizeof(struct vb_values)};

// The rows are in the order of the keys in a file.
// clang-format off
static const struct vb_field sampling[] = {
    {VB_FIELD(vb_sampling, rounds, WHOLE)},
    {VB_FIELD(vb_sampling, warm_ups, WHOLE)},
    {VB_FIELD(vb_sampling, samples, WHOLE)},
    {VB_FIELD(vb_sampling, sample_ns, NUMBER)},
    {VB_FIELD(vb_sampling, max_time_ns, NUMBER), .optional = true},
    {VB_FIELD(vb_sampling, warm_up_ns, NUMBER), VB_GIVEN(vb_sampling, has_warm_up)},
    {VB_FIELD(vb_sampling, pause_ns, NUMBER), .optional = true},
    {VB_FIELD(vb_sampling, memory_type, WHOLE), VB_GIVEN(vb_sampling, has_memory_type)},
    {VB_FIELD(vb_sampling, energy, FLAG), .optional = true},
    {VB_FIELD(vb_sampling, cold_cache, FLAG)},
    {VB_FIELD(vb_sampling, pipeline_cache, FLAG)},
    {VB_FIELD(vb_sampling, in_process, FLAG)},
    {0},
};

static const struct vb_field tool[] = {
    {VB_FIELD(vb_header_tool, version, TEXT)},
    {VB_FIELD(vb_header_tool, commit, TEXT)},
    {VB_FIELD(vb_header_tool, shader_compiler, TEXT)},
    {VB_FIELD(vb_header_tool, compiler, TEXT)},
    {VB_FIELD(vb_header_tool, build_type, TEXT)},
    {0},
};

static const struct vb_field host[] = {
    {VB_FIELD(vb_header_host, os, TEXT)},
    {VB_FIELD(vb_header_host, architecture, TEXT)},
    {VB_FIELD(vb_header_host, cpu, TEXT)},
    {VB_FIELD(vb_header_host, emulated, FLAG), .optional = true},
    {VB_FIELD(vb_header_host, cores, WHOLE)},
    {VB_FIELD(vb_header_host, memory_bytes, WHOLE)},
    {VB_FIELD(vb_header_host, environment, VALUES)},
    {0},
};

const struct vb_field vb_finding_fields[] = {
    {VB_FIELD(vb_finding, id, TEXT)},
    {VB_FIELD(vb_finding, value, NUMBER), VB_GIVEN(vb_finding, has_value)},
    {VB_FIELD(vb_finding, unit, TEXT), .optional = true},
    {VB_FIELD(vb_finding, answer, TEXT), .optional = true},
    {VB_FIELD(vb_finding, undecided, FLAG), .optional = true},
    {VB_FIELD(vb_finding, text, STRING)},
    {VB_FIELD(vb_finding, cases, LIST), .inner = &vb_string_element},
    {0},
};

static const struct vb_field variant[] = {
    {VB_FIELD(vb_ranked_variant, id, TEXT)},
    {VB_FIELD(vb_ranked_variant, point, WHOLE), .optional = true},
    {VB_FIELD(vb_ranked_variant, baseline, TEXT), .optional = true},
    {VB_FIELD(vb_ranked_variant, verdict, TEXT)},
    {VB_FIELD(vb_ranked_variant, ratio, NUMBER), .optional = true},
    {VB_FIELD(vb_ranked_variant, interval, LIST), .inner = &a_number, .optional = true},
    {VB_FIELD(vb_ranked_variant, ns, NUMBER), .optional = true},
    {VB_FIELD(vb_ranked_variant, baseline_ns, NUMBER), .optional = true},
    {VB_FIELD(vb_ranked_variant, spread, NUMBER), VB_GIVEN(vb_ranked_variant, has_spread)},
    {VB_FIELD(vb_ranked_variant, reason, TEXT), .optional = true},
    {0},
};

static const struct vb_field ranking[] = {
    {VB_FIELD(vb_header_ranking, baseline, TEXT), .optional = true},
    {VB_FIELD(vb_header_ranking, threshold, NUMBER)},
    {VB_FIELD(vb_header_ranking, pairs, WHOLE)},
    {VB_FIELD(vb_header_ranking, variants, LIST), .inner = VB_STRUCT_ELEMENT(vb_ranked_variant, variant)},
    {0},
};

static const struct vb_field tuning[] = {
    {VB_FIELD(vb_header_tuning, file, TEXT)},
    {VB_FIELD(vb_header_tuning, cases, LIST), .inner = &vb_string_element},
    {0},
};

static const struct vb_field selection[] = {
    {VB_FIELD(vb_header_selection, filters, LIST), .inner = &vb_string_element,
     VB_FOUND(vb_header_selection, has_filters)},
    {VB_FIELD(vb_header_selection, sets, LIST), .inner = &vb_string_element,
     VB_FOUND(vb_header_selection, has_sets)},
    {VB_FIELD(vb_header_selection, excludes, LIST), .inner = &vb_string_element, .optional = true},
    {VB_FIELD(vb_header_selection, smallest, FLAG)},
    {VB_FIELD(vb_header_selection, summary, FLAG), .optional = true},
    {VB_FIELD(vb_header_selection, cases, WHOLE)},
    {VB_FIELD(vb_header_selection, no_tuning, FLAG)},
    {VB_FIELD(vb_header_selection, device_chosen, FLAG)},
    {VB_FIELD(vb_header_selection, queue_family, WHOLE), VB_GIVEN(vb_header_selection, has_queue_family)},
    {0},
};

static const struct vb_field resumption[] = {
    {VB_FIELD(vb_resumption, started, TEXT)},
    {VB_FIELD(vb_resumption, kept, WHOLE)},
    {VB_FIELD(vb_resumption, differences, LIST), .inner = &vb_string_element},
    {0},
};

static const struct vb_field ceiling_trait[] = {
    {VB_FIELD(vb_ceiling, cases, TEXT)},
    {VB_FIELD(vb_ceiling, bound, TEXT)},
    {VB_FIELD(vb_ceiling, same_size, FLAG), .optional = true},
    {VB_FIELD(vb_ceiling, stages, TEXT), .optional = true},
    {0},
};

static const struct vb_field headline[] = {
    {VB_FIELD(vb_headline, cases, TEXT)},
    {VB_FIELD(vb_headline, label, TEXT)},
    {VB_FIELD(vb_headline, position, WHOLE)},
    {VB_FIELD(vb_headline, bandwidth, FLAG), .optional = true},
    {VB_FIELD(vb_headline, ceiling, TEXT), .optional = true},
    {VB_FIELD(vb_headline, limit, TEXT), .optional = true},
    {VB_FIELD(vb_headline, low_share, NUMBER), .optional = true},
    {VB_FIELD(vb_headline, full_work, NUMBER), .optional = true},
    {0},
};

static const struct vb_field chart[] = {
    {VB_FIELD(vb_sweep_chart, cases, TEXT)},
    {VB_FIELD(vb_sweep_chart, name, TEXT)},
    {VB_FIELD(vb_sweep_chart, position, WHOLE)},
    {VB_FIELD(vb_sweep_chart, title, TEXT)},
    {VB_FIELD(vb_sweep_chart, caption, TEXT)},
    {VB_FIELD(vb_sweep_chart, heading, TEXT)},
    {VB_FIELD(vb_sweep_chart, along, TEXT)},
    {VB_FIELD(vb_sweep_chart, by, TEXT), .optional = true},
    {VB_FIELD(vb_sweep_chart, metrics, TEXT), .optional = true},
    {VB_FIELD(vb_sweep_chart, x_label, TEXT)},
    {VB_FIELD(vb_sweep_chart, y_label, TEXT)},
    {VB_FIELD(vb_sweep_chart, x_is_bytes, FLAG), .optional = true},
    {VB_FIELD(vb_sweep_chart, y_is_time, FLAG), .optional = true},
    {VB_FIELD(vb_sweep_chart, even_only, FLAG), .optional = true},
    {VB_FIELD(vb_sweep_chart, larger_cases, TEXT), .optional = true},
    {VB_FIELD(vb_sweep_chart, larger_heading, TEXT), .optional = true},
    {0},
};

static const struct vb_field metric_order[] = {
    {VB_FIELD(vb_metric_order, cases, TEXT)},
    {VB_FIELD(vb_metric_order, names, TEXT)},
    {0},
};

static const struct vb_field traits[] = {
    {VB_FIELD(vb_traits, ceilings, LIST), .inner = VB_STRUCT_ELEMENT(vb_ceiling, ceiling_trait), .optional = true},
    {VB_FIELD(vb_traits, headlines, LIST), .inner = VB_STRUCT_ELEMENT(vb_headline, headline), .optional = true},
    {VB_FIELD(vb_traits, charts, LIST), .inner = VB_STRUCT_ELEMENT(vb_sweep_chart, chart), .optional = true},
    {VB_FIELD(vb_traits, metric_orders, LIST), .inner = VB_STRUCT_ELEMENT(vb_metric_order, metric_order),
     .optional = true},
    {0},
};

const struct vb_field vb_header_fields[] = {
    {VB_FIELD(vb_header, started, TEXT)},
    {VB_FIELD(vb_header, seed, WHOLE), VB_GIVEN(vb_header, has_seed)},
    {VB_FIELD(vb_header, labels, VALUES), .optional = true},
    {VB_FIELD(vb_header, sampling, OBJECT), .inner = sampling},
    {VB_FIELD(vb_header, tool, OBJECT), .inner = tool},
    {VB_FIELD(vb_header, host, OBJECT), .inner = host},
    {VB_FIELD(vb_header, device, OBJECT), .inner = vb_device_fields},
    {VB_FIELD(vb_header, findings, LIST), .inner = VB_STRUCT_ELEMENT(vb_finding, vb_finding_fields)},
    {VB_FIELD(vb_header, tuning, OBJECT), .inner = tuning, .optional = true},
    {VB_FIELD(vb_header, selection, OBJECT), .inner = selection, VB_GIVEN(vb_header, has_selection)},
    {VB_FIELD(vb_header, resumed, LIST), .inner = VB_STRUCT_ELEMENT(vb_resumption, resumption), .optional = true},
    {VB_FIELD(vb_header, ranking, OBJECT), .inner = ranking, .optional = true},
    {VB_FIELD(vb_header, traits, OBJECT), .inner = traits, VB_GIVEN(vb_header, has_traits)},
    {0},
};

static const struct vb_field warm_up[] = {
    {VB_FIELD(vb_warm_up_details, ns, NUMBER)},
    {VB_FIELD(vb_warm_up_details, count, WHOLE)},
    {VB_FIELD(vb_warm_up_details, settled, FLAG)},
    {0},
};

static const struct vb_field cache[] = {
    {VB_FIELD(vb_cache_details, first, TEXT)},
    {VB_FIELD(vb_cache_details, again, TEXT)},
    {VB_FIELD(vb_cache_details, cold, TEXT), .optional = true},
    {0},
};

static const struct vb_field ceiling[] = {
    {VB_FIELD_AS("case", vb_ceiling_details, id, TEXT)},
    {VB_FIELD(vb_ceiling_details, metric, TEXT), .optional = true},
    {VB_FIELD(vb_ceiling_details, share, NUMBER)},
    {0},
};

static const struct vb_field roof[] = {
    {VB_FIELD(vb_roof, work, NUMBER)},
    {VB_FIELD(vb_roof, name, TEXT), .optional = true},
    {VB_FIELD_AS("case", vb_roof, id, TEXT), .optional = true},
    {VB_FIELD(vb_roof, share, NUMBER), .optional = true},
    {VB_FIELD(vb_roof, reason, TEXT), .optional = true},
    {0},
};

static const struct vb_field roofline[] = {
    {VB_FIELD(vb_roofline, compute, OBJECT), .inner = roof, .optional = true},
    {VB_FIELD(vb_roofline, memory, OBJECT), .inner = roof, .optional = true},
    {VB_FIELD(vb_roofline, bound, TEXT), .optional = true},
    {0},
};

const struct vb_field vb_details_fields[] = {
    {VB_FIELD(vb_details, axes, VALUES), VB_GIVEN(vb_details, has_axes)},
    {VB_FIELD(vb_details, config, VALUES), VB_GIVEN(vb_details, has_config)},
    {VB_FIELD(vb_details, expected_from, VALUES), .optional = true},
    {VB_FIELD(vb_details, observed, VALUES), VB_GIVEN(vb_details, has_observed)},
    {VB_FIELD(vb_details, warm_up, OBJECT), .inner = warm_up, .optional = true},
    {VB_FIELD(vb_details, working_set, WHOLE), VB_GIVEN(vb_details, has_working_set)},
    {VB_FIELD(vb_details, memory_type, WHOLE), VB_GIVEN(vb_details, has_memory_type)},
    {VB_FIELD(vb_details, spirv, TEXT), .optional = true},
    {VB_FIELD(vb_details, cache, OBJECT), .inner = cache, .optional = true},
    {VB_FIELD(vb_details, statistics, LIST), .inner = &named_values, .optional = true},
    {VB_FIELD(vb_details, unmeasured, VALUES), .optional = true},
    {VB_FIELD(vb_details, loop_limit, WHOLE), .optional = true},
    {VB_FIELD(vb_details, ceiling, OBJECT), .inner = ceiling, .optional = true},
    {VB_FIELD(vb_details, roofline, OBJECT), .inner = roofline, .optional = true},
    {VB_FIELD(vb_details, conditions, OBJECT), .inner = vb_conditions_fields, .optional = true},
    {VB_FIELD(vb_details, energy, OBJECT), .inner = vb_energy_fields, .optional = true},
    {VB_FIELD(vb_details, params, VALUES), .optional = true},
    {VB_FIELD(vb_details, values, VALUES), .optional = true},
    {VB_FIELD(vb_details, input_hash, TEXT), .optional = true},
    {VB_FIELD(vb_details, output_hashes, VALUES), .optional = true},
    {VB_FIELD(vb_details, warnings, LIST), .inner = &vb_string_element, .optional = true},
    {0},
};
// clang-format on
