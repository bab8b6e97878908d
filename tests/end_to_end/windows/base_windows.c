// Tests src/base on Windows, in an empty working folder. It is its own child process.
#include "base/os_windows.h"
#include "base/system.h"
#include "base/tool.h"

#include <stdlib.h>
#include <string.h>

static struct vb_error error;

static void check(bool holds, int line, const char *text) {
    if (holds)
        return;
    fprintf(stderr, "line %d: %s is false; the last error was \"%s\"\n", line, text, error.message);
    exit(1);
}

#define CHECK(condition) check(condition, __LINE__, #condition)

static const struct vb_deadline forever = {0};

static bool holds(const char *path, const char *expected) {
    struct vb_text text = {0};
    bool same = vb_file_read(path, VB_KIB, &text, &error) && !strcmp(vb_text_string(&text), expected);
    vb_text_free(&text);
    return same;
}

static void paths_come_apart(void) {
    static const struct {
        const char *path, *name;
        size_t root;
    } rows[] = {
        {"a", "a", 0},
        {"a\\b/c\\d.json", "d.json", 0},
        {"a\\", "", 0},
        {"C:x", "x", 2},
        {"C:\\a\\b", "b", 3},
        {"\\a", "a", 1},
        {"\\\\host\\share\\a\\b", "b", 13},
        {"\\\\?\\C:\\a", "a", 7},
    };
    for (size_t i = 0; i < VB_COUNT(rows); i++)
        CHECK(!strcmp(vb_path_name(rows[i].path), rows[i].name) &&
              vb_path_root_length(rows[i].path) == rows[i].root);
    CHECK(vb_path_kind("NUL") == VB_PATH_STREAM && vb_path_kind(".") == VB_PATH_FOLDER);
}

static bool note_path(void *paths, const char *path, const struct vb_error *problem) {
    vb_text_add(paths, "%s|", path);
    return !problem;
}

static void files_are_whole_and_unchanged(void) {
    char path[VB_PATH_SIZE] = "d.x\\größe 日本/a.json";
    CHECK(vb_file_make_parents(path, &error) && vb_file_create(path, "1\n\x1a\r\n", 5, &error));
    CHECK(GetFileAttributesW(L"d.x\\gr\u00f6\u00dfe \u65e5\u672c\\a.json") != INVALID_FILE_ATTRIBUTES);
    CHECK(vb_file_create(path, "2", 1, &error) && !strcmp(vb_path_name(path), "a-2.json"));
    CHECK(vb_file_replace(path, "33", 2, &error) && holds(path, "33"));
    CHECK(holds("d.x/größe 日本/a.json", "1\n\x1a\r\n") && vb_folder_bytes("d.x") == 7);
    CHECK(vb_same_file(path, "D.X\\größe 日本\\A-2.JSON") && !vb_same_file(path, "d.x/größe 日本/a.json"));
    struct vb_text found = {0};
    CHECK(vb_folder_search("d.x\\", ".JSON", note_path, &found));
    CHECK(!strcmp(vb_text_string(&found), "d.x\\größe 日本/a-2.json|d.x\\größe 日本/a.json|"));
    vb_text_free(&found);

    // A file that another program keeps to itself is left as it was.
    HANDLE held = CreateFileA(path, GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    CHECK(!vb_file_replace(path, "4", 1, &error) && holds(path, "33") && vb_folder_bytes("d.x") == 7);
    CloseHandle(held);
    CHECK(!vb_folder_create("d.x", &error) && !vb_file_check_writable("none\\a", &error));
    vb_folder_remove("d.x");
    CHECK(vb_path_kind("d.x") == VB_PATH_MISSING);

    struct vb_lock first, second;
    CHECK(vb_file_lock(&first, "lock", 0, &error));
    CHECK(!vb_file_lock(&second, "lock", 20 * VB_MS, &error) &&
          strstr(error.message, "another process holds"));
    vb_file_unlock(first);
    CHECK(vb_file_lock(&second, "lock", 0, &error));
    vb_file_unlock(second);
}

static void arguments_arrive_unchanged(void) {
    const char *const arguments[] = {vb_process_self(), "echo",  "",     "a b",        "\"",    "c\\",
                                     "d e\\\\",         "\\\"f", "g\\h", "%PATH% & *", "é日本", NULL};
    struct vb_tool_result result;
    CHECK(vb_tool_run(arguments, 60 * VB_SECOND, (struct vb_cancel){0}, &result, &error));
    CHECK(!strcmp(vb_text_string(&result.output),
                  "[]\n[a b]\n[\"]\n[c\\]\n[d e\\\\]\n[\\\"f]\n[g\\h]\n[%PATH% & *]\n[é日本]\n"));
    CHECK(!result.succeeded && !strcmp(result.ending, "exited with status 7"));
    vb_text_free(&result.output);
    CHECK(!vb_tool_run((const char *const[]){vb_process_self(), "sleep", NULL}, 100 * VB_MS,
                       (struct vb_cancel){0}, &result, &error));
    CHECK(strstr(error.message, "did not finish"));
}

static struct vb_process spawn(const char *role) {
    static char first[] = "Greeting=no", second[] = "GREETING=é";
    char temporary[VB_PATH_SIZE] = "TMP=";
    struct vb_process child;
    GetTempPathA(sizeof temporary - 4, temporary + 4); // where the parent looks for the child's folder
    CHECK(vb_process_spawn(&child, vb_process_self(), role, (char *[]){first, second, temporary, NULL},
                           &error));
    return child;
}

static void workers_answer_and_their_ends_are_named(void) {
    static char sent[1 << 20], received[sizeof sent];
    char ending[128], folder[VB_PATH_SIZE];
    for (size_t i = 0; i < sizeof sent; i++)
        sent[i] = (char)(i % 251);
    struct vb_process child = spawn("mirror");
    CHECK(vb_channel_read(child.channel, received, 1, (struct vb_deadline){vb_now() + VB_MS}) ==
          VB_READ_LATE);
    CHECK(vb_channel_write(child.channel, sent, sizeof sent));
    CHECK(vb_channel_read(child.channel, received, sizeof received, forever) == VB_READ_DONE);
    CHECK(!memcmp(sent, received, sizeof sent) &&
          vb_process_end(&child, 60 * VB_SECOND, ending, sizeof ending));

    child = spawn("crash");
    CHECK(vb_channel_read(child.channel, folder, sizeof folder, forever) == VB_READ_DONE);
    CHECK(vb_channel_read(child.channel, received, 1, forever) == VB_READ_CLOSED);
    CHECK(!vb_channel_write(child.channel, sent, 1) && vb_path_kind(folder) == VB_PATH_FOLDER);
    CHECK(!vb_process_end(&child, 60 * VB_SECOND, ending, sizeof ending));
    CHECK(vb_path_kind(folder) == VB_PATH_MISSING);
    CHECK(!strcmp(ending, "was killed by exception 0xC0000005 (access violation)"));
}

static void a_worker_dies_with_its_parent(void) {
    char ending[128];
    DWORD id;
    struct vb_process child = spawn("parent");
    CHECK(vb_channel_read(child.channel, &id, sizeof id, forever) == VB_READ_DONE);
    HANDLE grandchild = OpenProcess(SYNCHRONIZE, FALSE, id);
    CHECK(WaitForSingleObject(grandchild, 0) == WAIT_TIMEOUT);
    CHECK(!vb_process_end(&child, 0, ending, sizeof ending) && strstr(ending, "was killed"));
    CHECK(WaitForSingleObject(grandchild, 60000) == WAIT_OBJECT_0);
    CloseHandle(grandchild);
}

static void twice(void *item) {
    *(int *)item *= 2;
}

static void threads_and_clocks_work(void) {
    int items[] = {1, 2, 3};
    CHECK(vb_threads_run(twice, items, 3, sizeof *items, &error) && items[0] + items[1] + items[2] == 12);
    LARGE_INTEGER rate;
    QueryPerformanceFrequency(&rate);
    const uint64_t year = UINT64_C(365) * 86400, entropy = vb_entropy();
    CHECK(vb_now_at((uint64_t)rate.QuadPart * year) == year * 1000000000 && vb_entropy() != entropy);
    double start = vb_now();
    Sleep(50);
    CHECK(vb_now() - start > 30 * VB_MS);
}

static int serve(const char *role) {
    static char bytes[1 << 20];
    struct vb_channel channel;
    const char *greeting = getenv("Greeting");
    CHECK(vb_process_attach(&channel) && greeting && !strcmp(greeting, "é"));
    if (!strcmp(role, "mirror"))
        return vb_channel_read(channel, bytes, sizeof bytes, forever) ||
               !vb_channel_write(channel, bytes, sizeof bytes);
    if (!strcmp(role, "crash")) {
        vb_process_folder(bytes);
        CHECK(vb_folder_create(bytes, &error) && vb_channel_write(channel, bytes, VB_PATH_SIZE));
        *(volatile char *)VirtualAlloc(NULL, 1, MEM_RESERVE, PAGE_NOACCESS) = 0;
    }
    DWORD id = GetProcessId(vb_windows_handle(spawn("sleep").id));
    vb_channel_write(channel, &id, sizeof id);
    Sleep(INFINITE);
    return 1;
}

int main(int argc, char **argv) {
    vb_console_prepare();
    if (argc > 1 && !strcmp(argv[1], "echo")) {
        for (int i = 2; i < argc; i++)
            printf("[%s]\n", argv[i]);
        return 7;
    }
    if (argc > 1 && !strcmp(argv[1], "sleep"))
        Sleep(INFINITE);
    if (argc > 1)
        return serve(argv[1]);
    paths_come_apart();
    files_are_whole_and_unchanged();
    arguments_arrive_unchanged();
    workers_answer_and_their_ends_are_named();
    a_worker_dies_with_its_parent();
    threads_and_clocks_work();
    return 0;
}
