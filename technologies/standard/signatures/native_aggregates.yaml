# Engines' own aggregate functions, which pass through but must not be taken for something to group by.
[
  any_value, approx_count_distinct, arg_max, arg_min, array_agg, bit_and, bit_or, bit_xor, bool_and, bool_or, corr,
  count_if, covar_pop, covar_samp, every, first, group_concat, json_agg, json_arrayagg, json_group_array,
  json_group_object, json_object_agg, json_objectagg, jsonb_agg, jsonb_object_agg, last, list, max_by, min_by, mode,
  percentile_cont, percentile_disc, product, quantile_cont, quantile_disc, regr_intercept, regr_slope, std, total]
