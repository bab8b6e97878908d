// Cooperative matrices of any shape, so that the shaders run with each vendor's shapes and tilings.
//
// Each matrix variable gets a place in shared memory for each subgroup, where it lies by rows with its
// elements widened to 32 bits. Each operation becomes a loop in which the lanes take the elements in turn.
#include "stand_in.h"

#include "nir_builder.h"
#include "nir_deref.h"

#include <stdio.h>
#include <stdlib.h>

struct lowering {
    nir_builder builder;
    unsigned lanes;
    unsigned words; // of all the matrices of one subgroup
    nir_variable *storage;
};

// A loop that is being built, and the value of its counter.
struct loop {
    nir_loop *body;
    nir_variable *counter;
    nir_def *value;
};

static bool holds_matrices(const struct glsl_type *type) {
    return glsl_type_is_cmat(glsl_without_array(type));
}

static const struct glsl_cmat_description *shape_of(const nir_deref_instr *matrix) {
    return glsl_get_cmat_description(matrix->type);
}

// Of a matrix, or of an array of them.
static unsigned count_words(const struct glsl_type *type) {
    const struct glsl_cmat_description *shape = glsl_get_cmat_description(glsl_without_array(type));
    return shape->rows * shape->cols * MAX2(glsl_get_aoa_size(type), 1);
}

static nir_def *element_index(struct lowering *l, nir_deref_instr *matrix, nir_def *element) {
    nir_builder *b = &l->builder;
    nir_def *index = nir_iadd(b, element, nir_imul_imm(b, nir_load_subgroup_id(b), l->words));
    for (; matrix->deref_type != nir_deref_type_var; matrix = nir_deref_instr_parent(matrix))
        if (matrix->deref_type == nir_deref_type_array)
            index = nir_iadd(b, index, nir_imul_imm(b, matrix->arr.index.ssa, count_words(matrix->type)));
    return nir_iadd_imm(b, index, matrix->var->data.driver_location);
}

static nir_deref_instr *element_of(struct lowering *l, nir_deref_instr *matrix, nir_def *element) {
    nir_builder *b = &l->builder;
    return nir_build_deref_array(b, nir_build_deref_var(b, l->storage), element_index(l, matrix, element));
}

// Lanes read what other lanes wrote with no barrier between, so these accesses are volatile.
static nir_def *get(struct lowering *l, nir_deref_instr *matrix, nir_def *element) {
    return nir_load_deref_with_access(&l->builder, element_of(l, matrix, element), ACCESS_VOLATILE);
}

static void set(struct lowering *l, nir_deref_instr *matrix, nir_def *element, nir_def *value) {
    nir_store_deref_with_access(&l->builder, element_of(l, matrix, element), value, 1, ACCESS_VOLATILE);
}

static struct loop begin_loop(nir_builder *b, nir_def *first, unsigned end) {
    struct loop loop = {.counter = nir_local_variable_create(b->impl, glsl_uint_type(), "counter")};
    nir_store_var(b, loop.counter, first, 1);
    loop.body = nir_push_loop(b);
    loop.body->control = nir_loop_control_dont_unroll;
    loop.value = nir_load_var(b, loop.counter);
    nir_break_if(b, nir_uge_imm(b, loop.value, end));
    return loop;
}

static void end_loop(nir_builder *b, struct loop loop, unsigned step) {
    nir_store_var(b, loop.counter, nir_iadd_imm(b, loop.value, step), 1);
    nir_pop_loop(b, loop.body);
}

// Mesa 25.0 knows neither bf16 nor e4m3. So the test layer turns them into unsigned integers of their size,
// of which vkbench makes no matrix.
static nir_def *widen(nir_builder *b, const nir_deref_instr *matrix, nir_def *value) {
    switch (shape_of(matrix)->element_type) {
    case GLSL_TYPE_UINT16:
        return nir_ishl_imm(b, nir_u2u32(b, value), 16);
    case GLSL_TYPE_UINT8: {
        // With its fields moved into a half's, only the exponent's bias is wrong, by 8.
        nir_def *bits = nir_u2u16(b, value);
        nir_def *half = nir_ior(b, nir_ishl_imm(b, nir_iand_imm(b, bits, 0x80), 8),
                                nir_ishl_imm(b, nir_iand_imm(b, bits, 0x7f), 7));
        return nir_fmul_imm(b, nir_f2f32(b, half), 256);
    }
    case GLSL_TYPE_FLOAT16:
    case GLSL_TYPE_FLOAT:
        return nir_f2f32(b, value);
    default:
        return nir_i2i32(b, value);
    }
}

// Where a load or a store finds an element in memory. Sets `misaligned` to whether the pointer or the stride
// breaks VUID-RuntimeSpirv-OpCooperativeMatrixLoadKHR-08986.
static nir_deref_instr *place_in_memory(nir_builder *b, nir_intrinsic_instr *operation,
                                        nir_deref_instr *matrix, nir_deref_instr *pointer, nir_def *element,
                                        nir_def **misaligned) {
    const struct glsl_cmat_description *shape = shape_of(matrix);
    const struct glsl_type *type = glsl_get_cmat_element(matrix->type);
    bool by_rows = nir_intrinsic_matrix_layout(operation) == GLSL_MATRIX_LAYOUT_ROW_MAJOR;
    unsigned size = glsl_get_bit_size(type) / 8;
    unsigned unit = glsl_get_vector_elements(pointer->type) * glsl_get_bit_size(pointer->type) / 8;
    nir_def *stride = nir_imul_imm(b, operation->src[2].ssa, unit);
    nir_def *start = nir_imul_imm(b, pointer->arr.index.ssa, unit);
    unsigned alignment = MIN2(16, (by_rows ? shape->cols : shape->rows) * size);
    *misaligned = nir_test_mask(b, nir_ior(b, start, stride), alignment - 1);

    nir_def *row = nir_udiv_imm(b, element, shape->cols), *column = nir_umod_imm(b, element, shape->cols);
    nir_def *line = nir_imul(b, by_rows ? row : column, nir_udiv_imm(b, stride, size));
    nir_deref_instr *elements = nir_build_deref_cast(b, &pointer->def, pointer->modes, type, size);
    return nir_build_deref_ptr_as_array(b, elements, nir_iadd(b, line, by_rows ? column : row));
}

// A misaligned load or store moves a wrong value, as it may on a GPU, so that the case's check fails.
static nir_def *damaged_if(nir_builder *b, nir_def *misaligned, nir_def *value) {
    return nir_bcsel(b, misaligned, nir_inot(b, value), value);
}

// One element of A x B + C.
static nir_def *multiply_add(struct lowering *l, nir_intrinsic_instr *operation, nir_def *element) {
    nir_builder *b = &l->builder;
    nir_deref_instr *left = nir_src_as_deref(operation->src[1]), *right = nir_src_as_deref(operation->src[2]);
    nir_deref_instr *addend = nir_src_as_deref(operation->src[3]);
    unsigned terms = shape_of(left)->cols, columns = shape_of(right)->cols;
    nir_def *row = nir_udiv_imm(b, element, columns), *column = nir_umod_imm(b, element, columns);
    bool is_float = shape_of(addend)->element_type != GLSL_TYPE_INT;
    nir_variable *sum = nir_local_variable_create(b->impl, glsl_uint_type(), "sum");
    nir_store_var(b, sum, get(l, addend, element), 1);
    struct loop term = begin_loop(b, nir_imm_int(b, 0), terms);
    nir_def *x = get(l, left, nir_iadd(b, nir_imul_imm(b, row, terms), term.value));
    nir_def *y = get(l, right, nir_iadd(b, nir_imul_imm(b, term.value, columns), column));
    nir_def *before = nir_load_var(b, sum);
    nir_store_var(b, sum, is_float ? nir_ffma(b, x, y, before) : nir_iadd(b, nir_imul(b, x, y), before), 1);
    end_loop(b, term, 1);
    // A matrix unit rounds an f16 sum once for each product.
    if (shape_of(addend)->element_type == GLSL_TYPE_FLOAT16)
        return nir_f2f32(b, nir_f2f16(b, nir_load_var(b, sum)));
    return nir_load_var(b, sum);
}

static void lower_operation(struct lowering *l, nir_intrinsic_instr *operation) {
    nir_builder *b = &l->builder;
    nir_deref_instr *first = nir_src_as_deref(operation->src[0]),
                    *second = nir_src_as_deref(operation->src[1]);
    nir_deref_instr *matrix = operation->intrinsic == nir_intrinsic_cmat_store ? second : first;
    nir_def *misaligned;
    b->cursor = nir_before_instr(&operation->instr);
    struct loop element = begin_loop(b, nir_load_subgroup_invocation(b), count_words(matrix->type));
    switch (operation->intrinsic) {
    case nir_intrinsic_cmat_construct:
        set(l, matrix, element.value, widen(b, matrix, operation->src[1].ssa));
        break;
    case nir_intrinsic_cmat_copy:
        set(l, matrix, element.value, get(l, second, element.value));
        break;
    case nir_intrinsic_cmat_load: {
        nir_deref_instr *place = place_in_memory(b, operation, matrix, second, element.value, &misaligned);
        set(l, matrix, element.value, damaged_if(b, misaligned, widen(b, matrix, nir_load_deref(b, place))));
        break;
    }
    case nir_intrinsic_cmat_store: {
        // Only sums are stored, and all but f16 have 32 bits.
        nir_def *sum = get(l, matrix, element.value);
        if (shape_of(matrix)->element_type == GLSL_TYPE_FLOAT16)
            sum = nir_f2f16(b, sum);
        nir_deref_instr *place = place_in_memory(b, operation, matrix, first, element.value, &misaligned);
        nir_store_deref(b, place, damaged_if(b, misaligned, sum), 1);
        break;
    }
    case nir_intrinsic_cmat_muladd:
        set(l, matrix, element.value, multiply_add(l, operation, element.value));
        break;
    default:
        fprintf(stderr, "stand-in: it lacks %s\n", nir_intrinsic_infos[operation->intrinsic].name);
        abort();
    }
    end_loop(b, element, l->lanes);
    nir_instr_remove(&operation->instr);
}

static void give_place(struct lowering *l, nir_variable *variable) {
    if (!holds_matrices(variable->type))
        return;
    variable->data.driver_location = l->words;
    l->words += count_words(variable->type);
}

// Lowering splits blocks, so the search starts again after each operation.
static nir_intrinsic_instr *find_operation(nir_function_impl *function) {
    nir_foreach_block (block, function)
        nir_foreach_instr (instruction, block) {
            if (instruction->type != nir_instr_type_intrinsic)
                continue;
            nir_intrinsic_instr *operation = nir_instr_as_intrinsic(instruction);
            if (!strncmp(nir_intrinsic_infos[operation->intrinsic].name, "cmat_", 5))
                return operation;
        }
    return NULL;
}

void stand_in_lower_matrices(nir_shader *shader) {
    nir_function_impl *function = nir_shader_get_entrypoint(shader);
    if (!find_operation(function))
        return;
    struct lowering l = {.builder = nir_builder_create(function), .lanes = stand_in_lanes(shader)};
    nir_foreach_function_temp_variable (variable, function)
        give_place(&l, variable);
    nir_foreach_variable_in_shader (variable, shader)
        give_place(&l, variable);
    const uint16_t *size = shader->info.workgroup_size;
    unsigned subgroups = DIV_ROUND_UP(size[0] * size[1] * size[2], l.lanes);
    l.storage = nir_variable_create(shader, nir_var_mem_shared,
                                    glsl_array_type(glsl_uint_type(), subgroups * l.words, 0), "matrices");
    for (nir_intrinsic_instr *operation; (operation = find_operation(function));)
        lower_operation(&l, operation);
    nir_metadata_preserve(function, nir_metadata_none);
    nir_remove_dead_derefs(shader);
    nir_remove_dead_variables(shader, nir_var_function_temp | nir_var_shader_temp, NULL);
}
